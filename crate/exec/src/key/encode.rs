//! Turns a key column of any type into 64-bit words that are equal exactly when the values are.

use std::sync::Arc;

use plan::Numeric;
use plan::value::double_key;
use plan::vector::{Bounds, Data, Dictionary, Strings, Vector};
use rustc_hash::FxHashMap;

pub(super) const NULL: i64 = i64::MIN;
/// A value that was looked up but never added.
const UNSEEN: i64 = NULL + 1;
/// The words below this one are reserved: for the two above, and to number the values that no word spells.
const FIRST_PLAIN: i64 = NULL + (1 << 32);

#[derive(Debug, Default)]
pub(super) struct Encoder {
    texts: Dictionary,
    /// The last strings seen and, for each, its number in `texts` plus one, or 0 if that is not known yet.
    recent: Option<(Arc<Strings>, Vec<u32>)>,
    wide: FxHashMap<Numeric, i64>,
}

impl Encoder {
    /// With `learn`, new values get new words; without, they all get one that no key has.
    pub fn encode(&mut self, vector: &Vector, learn: bool) -> Vec<i64> {
        let scale = vector.ty.fixed_scale().unwrap_or(0);
        let mut words: Vec<i64> = match &vector.data {
            Data::Bool(items) => items.iter().map(|&b| b.into()).collect(),
            Data::I32(items, _) => items.iter().map(|&n| n.into()).collect(),
            Data::I64(items, bounds) if bounds.low >= FIRST_PLAIN => items.to_vec(),
            Data::I64(items, _) => items
                .iter()
                .map(|&n| self.number(&Numeric::new(n, scale), scale, learn))
                .collect(),
            Data::Numeric(items) => items
                .iter()
                .map(|number| self.number(number, scale, learn))
                .collect(),
            Data::F64(items) => items.iter().map(|&n| double_key(n)).collect(),
            Data::Interval(items) => items
                .iter()
                .map(|span| self.number(&Numeric::new(span.length(), 0), 0, learn))
                .collect(),
            Data::Text(codes, strings) => self.text(codes, strings, vector.ty.is_padded(), learn),
        };
        super::fill_nulls(&mut words, vector, NULL);
        words
    }

    /// Where the words of a vector just encoded lie, NULL aside, if that is known.
    pub fn bounds(&self, vector: &Vector) -> Option<Bounds> {
        match vector.data {
            Data::Bool(_) => Some(Bounds { low: 0, high: 1 }),
            Data::Text(..) => Some(Bounds {
                low: 0,
                high: self.texts.strings().count() as i64,
            }),
            _ => vector.bounds().filter(|bounds| bounds.low >= FIRST_PLAIN),
        }
    }

    pub fn bytes(&self) -> usize {
        self.texts.bytes()
            + 48 * self.wide.len()
            + self.recent.as_ref().map_or(0, |(_, known)| 4 * known.len())
    }

    /// A number that has the vector's scale is its own word, if it can be.
    fn number(&mut self, number: &Numeric, scale: u16, learn: bool) -> i64 {
        let next = UNSEEN + 1 + self.wide.len() as i64;
        let stored = number.stored(scale);
        match stored.or_else(|| number.trimmed().stored(scale)) {
            Some(word) if word >= FIRST_PLAIN => word,
            _ if learn => *self.wide.entry(number.clone()).or_insert(next),
            _ => self.wide.get(number).copied().unwrap_or(UNSEEN),
        }
    }

    fn text(
        &mut self,
        codes: &[u32],
        strings: &Arc<Strings>,
        is_padded: bool,
        learn: bool,
    ) -> Vec<i64> {
        let known = match &mut self.recent {
            Some((recent, known)) if Arc::ptr_eq(recent, strings) => known,
            recent => &mut recent.insert((strings.clone(), vec![0; strings.count()])).1,
        };
        let known = known.as_mut_slice();
        let mut words: Vec<i64> = codes
            .iter()
            .map(|&code| i64::from(known[code as usize]) - 1)
            .collect();
        if words.iter().fold(0, |all, word| all | word) < 0 {
            for (word, &code) in words.iter_mut().zip(codes).filter(|(word, _)| **word < 0) {
                let number = &mut known[code as usize];
                if *number == 0 {
                    let mut text = strings.get(code);
                    if is_padded {
                        text = text.trim_end_matches(' ');
                    }
                    let found = if learn {
                        Some(self.texts.intern(text))
                    } else {
                        self.texts.find(text)
                    };
                    *number = found.map_or(0, |found| found + 1);
                }
                *word = number.checked_sub(1).map_or(UNSEEN, i64::from);
            }
        }
        words
    }
}
