//! For each value of a key, how many rows of a join carry it.

use std::rc::Rc;

/// Rows are weighed this many at a time, so that the scratch space stays in the cache.
const CHUNK: usize = 2048;

pub struct Message {
    /// By the key's id. Doubles count exactly up to 2⁵³, and do not overflow beyond.
    weights: Vec<f64>,
    /// The ids whose weight is not zero.
    present: Vec<u32>,
}

impl Message {
    /// Adds up, by `ids`, each row's weight: the product of what it finds in the `lookups`.
    pub fn gather(ids: &[u32], domain: usize, mut lookups: Vec<(&Message, Rc<[u32]>)>) -> Message {
        lookups.sort_by(|(a, _), (b, _)| a.density().total_cmp(&b.density()));
        let mut message = Message {
            weights: vec![0.0; domain],
            present: Vec::new(),
        };
        let mut alive = [(0usize, 0f64); CHUNK];
        for start in (0..ids.len()).step_by(CHUNK) {
            let rows = start..ids.len().min(start + CHUNK);
            let Some(((first, keys), others)) = lookups.split_first() else {
                ids[rows].iter().for_each(|&id| message.add(id, 1.0));
                continue;
            };
            let mut kept = 0;
            for (row, &key) in rows.clone().zip(&keys[rows]) {
                let weight = first.weight(key);
                alive[kept] = (row, weight);
                kept += usize::from(weight != 0.0);
            }
            for (other, keys) in others {
                for index in 0..std::mem::take(&mut kept) {
                    let (row, weight) = alive[index];
                    let weight = weight * other.weight(keys[row]);
                    alive[kept] = (row, weight);
                    kept += usize::from(weight != 0.0);
                }
            }
            alive[..kept]
                .iter()
                .for_each(|&(row, weight)| message.add(ids[row], weight));
        }
        message
    }

    /// The rows of the join of what the messages stand for, on their common key.
    pub fn meet(mut messages: Vec<&Message>) -> f64 {
        messages.sort_by_key(|message| message.present.len());
        let mut rows = 0.0;
        for &id in &messages[0].present {
            let weights = messages.iter().map(|message| message.weight(id));
            rows += weights.product::<f64>();
        }
        rows
    }

    pub fn is_one_for_all(&self, ids: &[u32]) -> bool {
        ids.iter().all(|&id| self.weight(id) == 1.0)
    }

    pub fn bytes(&self) -> usize {
        8 * self.weights.len() + 4 * self.present.len()
    }

    fn density(&self) -> f64 {
        self.present.len() as f64 / self.weights.len().max(1) as f64
    }

    #[inline]
    fn weight(&self, id: u32) -> f64 {
        self.weights.get(id as usize).copied().unwrap_or(0.0)
    }

    #[inline]
    fn add(&mut self, id: u32, weight: f64) {
        if let Some(sum) = self.weights.get_mut(id as usize) {
            if *sum == 0.0 {
                self.present.push(id);
            }
            *sum += weight;
        }
    }
}
