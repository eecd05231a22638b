//! Seeded draws that give the same values on every platform: no `usize` is drawn, and floats
//! meet only the exactly rounded operations.

pub struct Random(fastrand::Rng);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    /// Uniform in [0, 1).
    pub fn unit(&mut self) -> f64 {
        f64::from(self.0.u32(..)) / 4_294_967_296.0
    }

    pub fn chance(&mut self, probability: f64) -> bool {
        self.unit() < probability
    }

    /// The value with this probability, and otherwise nothing.
    pub fn maybe<T>(&mut self, probability: f64, value: T) -> Option<T> {
        self.chance(probability).then_some(value)
    }

    /// The first with this probability, and otherwise the second.
    pub fn either<T>(&mut self, probability: f64, first: T, second: T) -> T {
        self.maybe(probability, first).unwrap_or(second)
    }

    /// Uniform in `low..=high`.
    pub fn between(&mut self, low: i64, high: i64) -> i64 {
        self.0.i64(low..=high)
    }

    /// In [0, 1), leaning towards 0 the more, the higher `power` is. Power 1 is uniform.
    pub fn leaning(&mut self, power: u32) -> f64 {
        let unit = self.unit();
        (0..power).fold(1.0, |product, _| product * unit)
    }

    /// An item, preferring the early ones by a power law.
    pub fn popular<T: Copy>(&mut self, items: &[T], power: u32) -> T {
        items[(self.leaning(power) * items.len() as f64) as usize]
    }

    /// The position of one of the weights, in proportion to it.
    pub fn weighted(&mut self, weights: impl Iterator<Item = u32> + Clone) -> usize {
        let drawn = self.0.u32(..weights.clone().sum::<u32>());
        let (mut sum, mut passed) = (0, 0);
        for weight in weights {
            sum += weight;
            if sum > drawn {
                break;
            }
            passed += 1;
        }
        passed
    }

    /// A count between 0 and twice the mean.
    pub fn about(&mut self, mean: f64) -> u32 {
        (2.0 * mean * self.unit() + self.unit()) as u32
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.0.u32(..=last as u32) as usize);
        }
    }
}
