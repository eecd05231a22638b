//! The filters that carry join keys from one relation to another.

pub mod bloom;

use bloom::{BloomFilter, mix};
use plan::value::double_key;
use plan::vector::{Bounds, Buffer, Data, Vector};
use plan::{DataType, FilterKind, Numeric};
use vector::kernel::mask;

use crate::FilterForm;
use crate::key::{Groups, fill_nulls, positions_where};

/// A set of keys, or a superset of it.
pub(crate) struct KeySet {
    members: Members,
    null_safe: bool,
}

enum Members {
    /// A Bloom filter, and the range of a key that is one integer.
    Bloom(BloomFilter, Option<Bounds>),
    /// A flag for each integer from the first: exact, and for a narrow range quicker as well.
    Bitmap(i64, Vec<bool>),
    Exact(Groups),
}

impl KeySet {
    /// A bitmap takes a byte for each value, which is quicker to test than a bit. This many stay in cache.
    const BITMAP_SPAN: u64 = 1 << 20;

    pub fn new(keys: &[Vector], spec: &plan::KeyFilter) -> KeySet {
        let present = present(keys, spec.null_safe).map(|present| mask::positions(&present));
        let keys = &narrowed(keys, present.as_deref());
        let is_single = keys.len() == 1 && !spec.null_safe;
        let ints = if is_single { keys[0].ints() } else { None };
        let range = ints.as_deref().map(Bounds::of);
        let allows_bitmap = match spec.kind {
            FilterKind::Exact => true,
            FilterKind::Bloom { or_bitmap, .. } => or_bitmap,
        };
        let members = match (spec.kind, ints.zip(range)) {
            (_, Some((ints, range))) if allows_bitmap && range.span() <= Self::BITMAP_SPAN => {
                let mut bits = vec![false; range.span() as usize + 1];
                for n in ints.iter() {
                    bits[(n - range.low) as usize] = true;
                }
                Members::Bitmap(range.low, bits)
            }
            (FilterKind::Exact, _) => {
                let mut groups = Groups::new(keys.len());
                groups.assign(keys);
                Members::Exact(groups)
            }
            (FilterKind::Bloom { bits_per_key, .. }, _) => {
                let mut filter = BloomFilter::for_keys(keys[0].len(), bits_per_key);
                hashes(keys)
                    .into_iter()
                    .for_each(|hash| filter.insert(hash));
                filter.fold(bits_per_key);
                Members::Bloom(filter, range)
            }
        };
        KeySet {
            members,
            null_safe: spec.null_safe,
        }
    }

    /// The positions of the rows whose keys may be in the set.
    pub fn passing(&mut self, keys: &[Vector]) -> Vec<u32> {
        let passing: Vec<bool> = match &mut self.members {
            Members::Exact(groups) => return groups.matches(keys, keys[0].len()).positions,
            Members::Bitmap(low, bits) => in_bitmap(&keys[0], *low, bits),
            Members::Bloom(filter, range) => {
                let may_contain = |hash| filter.may_contain(hash);
                if let Some(inside) = range.and_then(|range| within(&keys[0], range)) {
                    let hashes = hashes(&narrowed(keys, Some(&inside)));
                    let passing = positions_where(&hashes, may_contain);
                    let rows = passing.iter().map(|&at| inside[at as usize]);
                    return rows.filter(|&row| !keys[0].is_null(row as usize)).collect();
                }
                hashes(keys).into_iter().map(may_contain).collect()
            }
        };
        // Few rows pass, so it is those that are checked for NULLs.
        let mut positions = mask::positions(&passing);
        if let Some(present) = present(keys, self.null_safe).as_deref() {
            positions.retain(|&row| present[row as usize]);
        }
        positions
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
            Members::Bitmap(_, bits) => bits.len(),
            Members::Exact(groups) => groups.bytes(),
        }
    }
}

/// Which rows' keys can match. `None` stands for all.
fn present(keys: &[Vector], null_safe: bool) -> Option<Buffer<bool>> {
    if null_safe {
        return None;
    }
    mask::valid_in_all(keys)
}

fn in_bitmap(key: &Vector, low: i64, members: &[bool]) -> Vec<bool> {
    let holds = |n: i64| {
        let offset = usize::try_from(i128::from(n) - i128::from(low));
        offset.is_ok_and(|offset| members.get(offset) == Some(&true))
    };
    let end = i128::from(low) + members.len() as i128;
    match (&key.data, i32::try_from(low), i32::try_from(end)) {
        // The last flag is never set, and stands for every key outside the range.
        (Data::I32(items, _), Ok(low), Ok(_)) if !members.is_empty() => {
            let (last, offset) = (members.len() - 1, move |n: &i32| n.wrapping_sub(low) as u32);
            // One key, or a run of them, needs only a comparison, which SIMD does four at a time.
            if members[..last].iter().all(|&member| member) {
                return items.iter().map(|n| offset(n) < last as u32).collect();
            }
            // Eight at a time: a wasm loop checks for interrupts at every turn.
            let member = |n: &i32| members[(offset(n) as usize).min(last)];
            let (eights, rest) = items.as_chunks::<8>();
            let flags = eights.iter().map(|eight| eight.each_ref().map(member));
            let mut flags = flags.collect::<Vec<_>>().into_flattened();
            flags.extend(rest.iter().map(member));
            flags
        }
        (Data::Numeric(items), ..) => {
            let scale = key.ty.fixed_scale().unwrap_or(0);
            let member = |number: &Numeric| number.stored(scale).is_some_and(holds);
            items.iter().map(member).collect()
        }
        _ => {
            let ints = key.ints().unwrap_or_default();
            ints.iter().copied().map(holds).collect()
        }
    }
}

fn narrowed(keys: &[Vector], rows: Option<&[u32]>) -> Vec<Vector> {
    keys.iter()
        .map(|key| rows.map_or_else(|| key.clone(), |rows| key.gather(rows)))
        .collect()
}

/// The rows that lie in the range, if they are few enough to be worth picking out.
fn within(key: &Vector, range: Bounds) -> Option<Vec<u32>> {
    let Data::I32(items, _) = &key.data else {
        return None;
    };
    let clamped = |n: i64| n.clamp(i32::MIN.into(), i32::MAX.into()) as i32;
    let (low, high) = (clamped(range.low), clamped(range.high));
    let inside: Vec<bool> = items.iter().map(|&n| (low <= n) & (n <= high)).collect();
    if mask::count(&inside) * 2 >= inside.len() {
        return None;
    }
    Some(mask::positions(&inside))
}

/// Equal keys hash alike, however they are stored.
fn hashes(keys: &[Vector]) -> Vec<u64> {
    let mut hashes: Vec<u64> = Vec::new();
    for key in keys {
        let scale = key.ty.fixed_scale().unwrap_or(0);
        let mut words: Vec<u64> = match &key.unpadded().data {
            Data::Bool(items) => items.iter().map(|&b| b.into()).collect(),
            Data::I32(items, _) => items.iter().map(|&n| n as u64).collect(),
            Data::I64(items, _) => items.iter().map(|&n| n as u64).collect(),
            Data::Numeric(items) => {
                let word = |number: &Numeric| match number.stored(scale) {
                    Some(stored) if key.ty != DataType::Numeric => stored,
                    _ => double_key(number.to_f64()),
                };
                items.iter().map(|number| word(number) as u64).collect()
            }
            Data::F64(items) => items.iter().map(|&n| double_key(n) as u64).collect(),
            Data::Interval(items) => items.iter().map(|span| span.length() as u64).collect(),
            Data::Text(codes, strings) => codes
                .iter()
                .map(|&code| hash_text(strings.get_bytes(code)))
                .collect(),
        };
        fill_nulls(&mut words, key, 1 << 63);
        for (word, earlier) in words.iter_mut().zip(&hashes) {
            *word ^= earlier;
        }
        words.iter_mut().for_each(|word| *word = mix(*word));
        hashes = words;
    }
    hashes
}

/// The same on every platform, so that false positives, and with them a plan's work, are too.
fn hash_text(text: &[u8]) -> u64 {
    let words = text.chunks(8).map(word_of);
    words.fold(text.len() as u64, |hash, word| mix(hash ^ word))
}

/// Up to eight bytes as one number.
#[inline]
pub(crate) fn word_of(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0, |word, &b| word << 8 | u64::from(b))
}
