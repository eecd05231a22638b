//! A column's type: what its cells allow. Where they leave room for doubt, it is text.

use plan::DataType;

use super::cell::{self, Evidence, Reading, shown};
use super::moment::{self, Detail};
use super::number::{self, Number, Plain};

/// Numbers that differ in their decimals, and have more than this, are measurements rather than amounts.
const AMOUNT_SCALE: usize = 9;
/// The digits of a decimal that is stored as an integer.
const STORED_DIGITS: usize = 18;

/// What the numbers of a column have been like.
#[derive(Clone, Copy, Default)]
struct Numbers {
    whole_digits: usize,
    least_scale: Option<usize>,
    scale: usize,
    has_exponent: bool,
    has_long_id: bool,
    exceeds_double: bool,
    /// Some number is past any integer or decimal of fixed size, or is NaN.
    exceeds_integer: bool,
    currency: Option<char>,
}

impl Numbers {
    fn see_digits(&mut self, whole_digits: usize, scale: usize) {
        self.whole_digits = self.whole_digits.max(whole_digits);
        self.least_scale = Some(self.least_scale.map_or(scale, |least| least.min(scale)));
        self.scale = self.scale.max(scale);
    }

    /// False if the number cannot share a column with those before it.
    fn see(&mut self, number: &Number) -> bool {
        self.see_digits(number.whole_digits, number.scale);
        self.has_exponent |= number.has_exponent;
        self.has_long_id |= number.is_long_id();
        self.exceeds_double = self.exceeds_double || !number.fits_double();
        self.exceeds_integer |=
            !number.is_finite() || (number.is_long_id() && number.text.parse::<i64>().is_err());
        self.currency = self.currency.or(number.currency);
        // An exponent among long ids is an id that a spreadsheet has rounded.
        !(self.has_long_id && self.has_exponent)
            && number.currency.is_none_or(|own| self.currency == Some(own))
    }

    fn data_type(&self, pads: bool) -> DataType {
        let has_one_scale = self.least_scale == Some(self.scale);
        let is_measured = self.has_exponent || (self.scale > AMOUNT_SCALE && !has_one_scale);
        if is_measured && !self.exceeds_double {
            DataType::Double
        } else if is_measured || self.exceeds_integer {
            DataType::Numeric
        } else if self.scale == 0 {
            DataType::BigInt
        } else if (has_one_scale || pads) && self.whole_digits + self.scale <= STORED_DIGITS {
            DataType::decimal((STORED_DIGITS - self.scale) as u16, self.scale as u16)
        } else {
            DataType::Numeric
        }
    }
}

/// One reading that every cell so far allows.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub reading: Reading,
    /// Numbers with fewer decimals than others are given more zeros. They are then stored as integers, which is
    /// what makes a large file quick.
    pub pads: bool,
    numbers: Numbers,
    /// Of the moments.
    detail: Detail,
    /// The strongest of any cell.
    evidence: Evidence,
    /// Of the booleans. A column of nothing but `f` may be anything.
    first_truth: Option<bool>,
}

impl Candidate {
    pub fn new(reading: Reading, pads: bool) -> Candidate {
        let (numbers, detail, evidence) = (Numbers::default(), Detail::Infinite, Evidence::None);
        Candidate {
            reading,
            pads,
            numbers,
            detail,
            evidence,
            first_truth: None,
        }
    }

    /// The cell's size under this reading, if it can be read so.
    pub fn see(&mut self, cell: &str) -> Option<f64> {
        let (size, evidence) = match self.reading {
            Reading::Number(point) => match Plain::read(cell, point) {
                Some(plain) if plain.is_short() => self.see_plain(plain),
                _ => {
                    let number = number::read(cell, point)?;
                    if !self.see_number(&number) {
                        return None;
                    }
                    (number.text.parse().ok()?, number.evidence)
                }
            },
            Reading::Date { day_first } => {
                let moment = moment::read(cell, day_first)?;
                self.detail = match (self.detail, moment.detail) {
                    (Detail::Infinite, detail) | (detail, Detail::Infinite) => detail,
                    (old, new) if old == new => old,
                    // The zone of the others would be a guess.
                    (Detail::Zone, _) | (_, Detail::Zone) => return None,
                    _ => Detail::Clock,
                };
                (moment.micros as f64, moment.evidence)
            }
            Reading::Time => (moment::time(cell)? as f64, Evidence::IsValue),
            Reading::Boolean => {
                let truth = cell::boolean(cell)?;
                let is_plain = cell.len() > 1 || *self.first_truth.get_or_insert(truth) != truth;
                (truth.into(), Evidence::of_value(!is_plain))
            }
            Reading::Text => return None,
        };
        self.evidence = self.evidence.max(evidence);
        Some(size)
    }

    fn see_plain(&mut self, Plain { digits, scale }: Plain) -> (f64, Evidence) {
        let log = digits.unsigned_abs().checked_ilog10();
        let length = log.map_or(0, |log| log as usize + 1);
        let whole_digits = length.saturating_sub(scale.into());
        self.numbers.see_digits(whole_digits, scale.into());
        let evidence = if scale > 0 {
            Evidence::IsValue
        } else {
            Evidence::None
        };
        (plan::numeric::to_f64(digits, scale), evidence)
    }

    /// False if the number cannot share a column with those before it.
    pub fn see_number(&mut self, number: &Number) -> bool {
        self.evidence = self.evidence.max(number.evidence);
        self.numbers.see(number)
    }

    pub fn currency(&self) -> Option<char> {
        self.numbers.currency
    }

    pub fn data_type(&self) -> DataType {
        match (self.reading, self.detail) {
            _ if self.evidence == Evidence::MayBeCode => DataType::Text,
            (Reading::Number(_), _) => self.numbers.data_type(self.pads),
            (Reading::Date { .. }, Detail::Zone) => DataType::TIMESTAMP_TZ,
            (Reading::Date { .. }, Detail::Clock) => DataType::TIMESTAMP,
            (Reading::Date { .. }, _) => DataType::Date,
            (Reading::Time, _) => DataType::TIME,
            (Reading::Boolean, _) => DataType::Boolean,
            (Reading::Text, _) => DataType::Text,
        }
    }
}

fn is_percentage(cell: &str) -> bool {
    [b'.', b',']
        .iter()
        .any(|&point| number::read_percentage(cell, point).is_some())
}

/// A cell and its line.
#[derive(Clone)]
pub struct Sighting {
    pub line: u64,
    pub text: String,
}

/// What the cells seen so far say about a column.
#[derive(Default)]
pub struct Survey {
    /// The most specific first. Text is always possible, and not listed.
    candidates: Vec<Candidate>,
    /// The type is given, so a cell that fits no candidate is the cell's fault.
    is_stated: bool,
    has_values: bool,
    /// The first cell that the remaining candidates read differently.
    disputed: Option<Sighting>,
    /// The first cell that may be a code.
    doubted: Option<Sighting>,
    /// The first cell that has a comma and no point.
    first_with_comma: Option<Sighting>,
    /// Why there is no reading but text, if a user might have expected one.
    spoiler: Option<String>,
}

impl Survey {
    pub fn new(stated: Option<DataType>, pads: bool) -> Survey {
        use Reading::*;
        let allows = |reading: &Reading| match (stated, reading) {
            (None, _) => true,
            (Some(ty), Number(_)) => ty.is_numeric(),
            (Some(ty), Date { .. }) => ty.is_temporal(),
            _ => false,
        };
        let readings = [
            Boolean,
            Number(b'.'),
            Number(b','),
            Date { day_first: true },
            Date { day_first: false },
            Time,
        ];
        let allowed = readings.into_iter().filter(allows);
        Survey {
            candidates: allowed.map(|one| Candidate::new(one, pads)).collect(),
            is_stated: stated.is_some(),
            ..Survey::default()
        }
    }

    pub fn see(&mut self, field: &str, line: u64) {
        let mut cell = field.trim();
        // Only a type that was asked for makes a number of a percentage.
        if self.is_stated {
            cell = number::before_percent_sign(cell).unwrap_or(cell);
        }
        let fits = |mut candidate: Candidate| candidate.see(cell).is_some();
        if self.candidates.is_empty()
            || cell::is_missing(cell)
            || (self.is_stated && !self.candidates.iter().copied().any(fits))
        {
            return;
        }
        let (mut first, mut differs) = (None, false);
        self.candidates.retain_mut(|candidate| {
            let Some(size) = candidate.see(cell) else {
                return false;
            };
            differs |= first.get_or_insert(size).total_cmp(&size).is_ne();
            true
        });
        let sighting = || Sighting {
            line,
            text: cell.into(),
        };
        if differs {
            self.disputed.get_or_insert_with(sighting);
        }
        if self.first_with_comma.is_none() && cell.contains(',') && !cell.contains('.') {
            self.first_with_comma = Some(sighting());
        }
        match self.candidates.first() {
            Some(first) if first.evidence == Evidence::MayBeCode => {
                self.doubted.get_or_insert_with(sighting);
            }
            None if is_percentage(cell) => {
                self.spoiler = Some(format!(
                    "line {line} has the percentage {}, which the type NUMERIC would read as a fraction",
                    shown(cell)
                ))
            }
            None if self.has_values => {
                self.spoiler = Some(format!("line {line} has {}", shown(cell)))
            }
            _ => {}
        }
        self.has_values = true;
    }

    /// Sees a cell that the file marks as text.
    pub fn see_text(&mut self, field: &str, line: u64) {
        if self.is_stated || self.candidates.is_empty() {
            return;
        }
        if cell::is_mistakable(field) {
            self.spoiler = Some(format!("line {line} has {} in quotes", shown(field)));
        }
        self.candidates.clear();
        self.has_values = true;
    }

    /// The candidates that the cells bear out.
    fn credible(&self) -> impl Iterator<Item = &Candidate> {
        let is_credible =
            |candidate: &&Candidate| candidate.evidence != Evidence::MayBeCode && self.has_values;
        self.candidates
            .iter()
            .filter(move |candidate| self.is_stated || is_credible(candidate))
    }

    /// The reading, if the cells have ruled out its rival.
    pub fn settled(&self) -> Option<Reading> {
        if self.candidates.len() == 1 {
            self.credible().next().map(|only| only.reading)
        } else {
            None
        }
    }

    /// A cell that can be read in two ways, unless another has settled which.
    pub fn dispute(&self) -> Option<&Sighting> {
        if self.credible().count() > 1 {
            self.disputed.as_ref()
        } else {
            None
        }
    }

    /// Whether some cell would be another value, or none, under the rival reading.
    pub fn depends_on_reading(&self) -> bool {
        self.settled().is_some() || self.dispute().is_some()
    }

    /// No cell has said anything about the type.
    pub fn is_blank(&self) -> bool {
        !self.has_values && !self.is_stated
    }

    /// Whether later cells could still decide between two readings.
    pub fn is_open(&self) -> bool {
        self.is_blank() || self.credible().count() > 1
    }

    /// Takes `preferred` if the cells allow it, and else the first that they do.
    pub fn conclude(&self, preferred: Option<Reading>) -> Candidate {
        let is_preferred = |candidate: &&Candidate| Some(candidate.reading) == preferred;
        match self
            .credible()
            .find(is_preferred)
            .or(self.credible().next())
        {
            Some(chosen) => *chosen,
            None => Candidate::new(Reading::Text, false),
        }
    }

    /// A cell such as 1,2, if the column could hold lists as well as numbers with decimal commas. Amounts with a
    /// currency, or with two decimals each, could not.
    pub fn possible_list(&self, chosen: &Candidate) -> Option<&Sighting> {
        let are_amounts = chosen.currency().is_some() || chosen.numbers.least_scale >= Some(2);
        if chosen.reading != Reading::Number(b',') || self.is_stated || are_amounts {
            return None;
        }
        self.first_with_comma.as_ref()
    }

    /// Why the column is text, if that could surprise.
    pub fn why_text(&self) -> Option<String> {
        match &self.doubted {
            Some(Sighting { line, text })
                if !self.candidates.is_empty() && self.credible().count() == 0 =>
            {
                Some(format!("{} on line {line} may be a code", shown(text)))
            }
            _ => self.spoiler.clone(),
        }
    }
}
