//! The filters that carry join keys from one relation to another.

pub mod bloom;

use bloom::{BloomFilter, mix};
use plan::FilterKind;
use plan::kernel::mask;
use plan::value::double_key;
use plan::vector::{Bounds, Data, Vector};

use crate::FilterForm;
use crate::key::{Groups, positions_where};

/// A set of keys, or a superset of it.
pub(crate) struct KeySet {
    members: Members,
    null_safe: bool,
}

enum Members {
    /// A Bloom filter, and the range of a key that is one integer.
    Bloom(BloomFilter, Option<Bounds>),
    /// A bit for each integer from the first: exact, and for a narrow range smaller and quicker as well.
    Bitmap(i64, Vec<u64>),
    Exact(Groups),
}

impl KeySet {
    /// A bitmap of this many bits stays in cache.
    const BITMAP_BITS: u64 = 1 << 22;

    pub fn new(keys: &[Vector], spec: &plan::KeyFilter) -> KeySet {
        let present = present_rows(keys, spec.null_safe);
        let keys = &narrowed(keys, present.as_deref());
        let rows = keys[0].len();
        let ints = keys[0].ints().filter(|_| keys.len() == 1 && !spec.null_safe);
        let range = ints.as_ref().map(|ints| ints.iter().fold(Bounds::EMPTY, |range, &n| range.including(n)));
        let members = match (spec.kind, ints.zip(range)) {
            (FilterKind::Exact | FilterKind::Bloom { or_bitmap: true, .. }, Some((ints, range)))
                if range.span() <= Self::BITMAP_BITS =>
            {
                let mut bits = vec![0u64; range.span().div_ceil(64) as usize];
                for offset in ints.iter().map(|n| (n - range.low) as usize) {
                    bits[offset / 64] |= 1 << (offset % 64);
                }
                Members::Bitmap(range.low, bits)
            }
            (FilterKind::Exact, _) => {
                let mut groups = Groups::new(keys.len());
                groups.assign(keys);
                Members::Exact(groups)
            }
            (FilterKind::Bloom { bits_per_key, .. }, _) => {
                let mut filter = BloomFilter::for_keys(rows, bits_per_key);
                hashes(keys).into_iter().for_each(|hash| filter.insert(hash));
                filter.fold(bits_per_key);
                Members::Bloom(filter, range)
            }
        };
        KeySet { members, null_safe: spec.null_safe }
    }

    /// The positions of the rows whose keys may be in the set.
    pub fn passing(&mut self, keys: &[Vector]) -> Vec<u32> {
        let mut candidates = present_rows(keys, self.null_safe);
        if let (Members::Bloom(_, Some(range)), None) = (&self.members, &candidates) {
            candidates = within(&keys[0], *range);
        }
        let keys = &narrowed(keys, candidates.as_deref());
        let passing = match &mut self.members {
            Members::Bloom(filter, _) => positions_where(&hashes(keys), |hash| filter.may_contain(hash)),
            Members::Exact(groups) => groups.matches(keys, keys[0].len()).positions,
            Members::Bitmap(low, bits) => {
                let (low, bits) = (*low, bits.as_slice());
                let holds = |n: i64| {
                    let offset = n.wrapping_sub(low) as u64;
                    offset / 64 < bits.len() as u64 && bits[(offset / 64) as usize] >> (offset % 64) & 1 == 1
                };
                match &keys[0].data {
                    Data::I32(items, _) => positions_where(items, |n| holds(n.into())),
                    Data::I64(items, _) => positions_where(items, holds),
                    Data::I128(items) => positions_where(items, |n| n.try_into().is_ok_and(holds)),
                    _ => Vec::new(),
                }
            }
        };
        match candidates {
            Some(candidates) => passing.iter().map(|&at| candidates[at as usize]).collect(),
            None => passing,
        }
    }

    pub fn form(&self) -> FilterForm {
        match self.members {
            Members::Bloom(..) => FilterForm::Bloom,
            Members::Bitmap(..) => FilterForm::Bitmap,
            Members::Exact(_) => FilterForm::Set,
        }
    }

    pub fn bytes(&self) -> usize {
        match &self.members {
            Members::Bloom(filter, _) => 8 * filter.blocks().len(),
            Members::Bitmap(_, bits) => 8 * bits.len(),
            Members::Exact(groups) => groups.bytes(),
        }
    }
}

/// The rows whose keys can match. `None` stands for all.
fn present_rows(keys: &[Vector], null_safe: bool) -> Option<Vec<u32>> {
    let valid = keys.iter().filter_map(|key| key.valid.clone()).reduce(|a, b| mask::and(&a, &b));
    valid.filter(|_| !null_safe).map(|valid| mask::positions(&valid))
}

fn narrowed(keys: &[Vector], rows: Option<&[u32]>) -> Vec<Vector> {
    keys.iter().map(|key| rows.map_or_else(|| key.clone(), |rows| key.gather(rows))).collect()
}

/// The rows that lie in the range, if they are few enough to be worth picking out.
fn within(key: &Vector, range: Bounds) -> Option<Vec<u32>> {
    let Data::I32(items, _) = &key.data else { return None };
    let clamped = |n: i64| n.clamp(i32::MIN.into(), i32::MAX.into()) as i32;
    let (low, high) = (clamped(range.low), clamped(range.high));
    let inside: Vec<bool> = items.iter().map(|&n| (low <= n) & (n <= high)).collect();
    (mask::count(&inside) * 2 < inside.len()).then(|| mask::positions(&inside))
}

/// Equal keys hash alike, however they are stored.
fn hashes(keys: &[Vector]) -> Vec<u64> {
    let wide = |n: i128| n as u64;
    let mut hashes: Vec<u64> = Vec::new();
    for key in keys {
        let mut words: Vec<u64> = match &key.data {
            Data::Bool(items) => items.iter().map(|&b| b.into()).collect(),
            Data::I32(items, _) => items.iter().map(|&n| n as u64).collect(),
            Data::I64(items, _) => items.iter().map(|&n| n as u64).collect(),
            Data::I128(items) => items.iter().map(|&n| wide(n)).collect(),
            Data::F64(items) => items.iter().map(|&n| double_key(n) as u64).collect(),
            Data::Interval(items) => items.iter().map(|span| wide(span.length())).collect(),
            Data::Text(codes, strings) => {
                codes.iter().map(|&code| hash_text(strings.get_bytes(code))).collect()
            }
        };
        if let Some(valid) = &key.valid {
            words
                .iter_mut()
                .zip(valid.iter())
                .for_each(|(word, &valid)| *word = if valid { *word } else { 1 << 63 });
        }
        words.iter_mut().zip(&hashes).for_each(|(word, earlier)| *word ^= earlier);
        words.iter_mut().for_each(|word| *word = mix(*word));
        hashes = words;
    }
    hashes
}

/// The same on every platform, so that false positives, and with them a plan's work, are too.
fn hash_text(text: &[u8]) -> u64 {
    let word = |chunk: &[u8]| chunk.iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
    text.chunks(8).fold(text.len() as u64, |hash, chunk| mix(hash ^ word(chunk)))
}
