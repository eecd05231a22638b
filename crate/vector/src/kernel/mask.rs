//! Arrays of booleans: what comparisons give, and what says which rows are NULL.

use wide::i8x16;

use plan::vector::{Buffer, Data, Vector};

pub fn valid(vector: &Vector) -> Buffer<bool> {
    let all = || vec![true; vector.len()].into();
    vector.valid.clone().unwrap_or_else(all)
}

/// The rows in which none of the vectors is NULL. `None` stands for all.
pub fn valid_in_all(vectors: &[Vector]) -> Option<Buffer<bool>> {
    let masks = vectors.iter().filter_map(|vector| vector.valid.clone());
    masks.reduce(|a, b| and(&a, &b))
}

/// The rows of a boolean vector that are `wanted`, and so not NULL.
pub fn equal_to(vector: &Vector, wanted: bool) -> Buffer<bool> {
    let Data::Bool(values) = &vector.data else {
        return vec![false; vector.len()].into();
    };
    let values = if wanted { values.clone() } else { not(values) };
    match &vector.valid {
        Some(valid) => and(&values, valid),
        None => values,
    }
}

pub fn not(mask: &[bool]) -> Buffer<bool> {
    mask.iter().map(|&set| !set).collect()
}

pub fn and(a: &[bool], b: &[bool]) -> Buffer<bool> {
    super::zip(a, b, |a, b| a & b).into()
}

pub fn clear(mask: &mut [bool], cleared: &[bool]) {
    mask.iter_mut()
        .zip(cleared)
        .for_each(|(set, &cleared)| *set &= !cleared);
}

pub fn count(mask: &[bool]) -> usize {
    // Byte-wide sums, which cannot overflow in so short a chunk, take sixteen rows an instruction.
    mask.chunks(240)
        .map(|chunk| usize::from(chunk.iter().fold(0u8, |sum, &set| sum + u8::from(set))))
        .sum()
}

/// Where the mask is set, ascending.
pub fn positions(mask: &[bool]) -> Vec<u32> {
    let (blocks, rest) = mask.as_chunks::<64>();
    let words: Vec<u64> = blocks.iter().map(packed).collect();
    let set: u32 = words.iter().map(|word| word.count_ones()).sum();
    let mut positions = Vec::with_capacity(set as usize + rest.len());
    for (start, mut bits) in (0u32..).step_by(64).zip(words) {
        if bits == 0 {
            continue;
        }
        positions.extend((0..bits.count_ones()).map(|_| {
            let position = start + bits.trailing_zeros();
            bits &= bits - 1;
            position
        }));
    }
    let start = (mask.len() - rest.len()) as u32;
    for (position, &set) in (start..).zip(rest) {
        if set {
            positions.push(position);
        }
    }
    positions
}

/// A bit for each flag, sixteen an instruction.
#[inline]
fn packed(block: &[bool; 64]) -> u64 {
    let (sixteens, _) = block.as_chunks::<16>();
    sixteens.iter().rev().fold(0, |bits, sixteen| {
        let signs = i8x16::ZERO - i8x16::from_array(sixteen.map(i8::from));
        bits << 16 | u64::from(signs.to_bitmask())
    })
}
