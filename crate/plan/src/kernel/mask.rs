//! Arrays of booleans: what comparisons give, and what says which rows are NULL.

use crate::vector::{Buffer, Data, Vector};

pub fn valid(vector: &Vector) -> Buffer<bool> {
    vector.valid.clone().unwrap_or_else(|| vec![true; vector.len()].into())
}

/// The rows of a boolean vector that are `wanted`, and so not NULL.
pub fn equal_to(vector: &Vector, wanted: bool) -> Buffer<bool> {
    let Data::Bool(values) = &vector.data else { return vec![false; vector.len()].into() };
    let values = if wanted { values.clone() } else { not(values) };
    vector.valid.as_ref().map_or_else(|| values.clone(), |valid| and(&values, valid))
}

pub fn not(mask: &[bool]) -> Buffer<bool> {
    mask.iter().map(|&set| !set).collect()
}

pub fn and(a: &[bool], b: &[bool]) -> Buffer<bool> {
    super::zip(a, b, |a, b| a & b).into()
}

pub fn clear(mask: &mut [bool], cleared: &[bool]) {
    mask.iter_mut().zip(cleared).for_each(|(set, &cleared)| *set &= !cleared);
}

pub fn count(mask: &[bool]) -> usize {
    // Byte-wide sums, which cannot overflow in so short a chunk, take sixteen rows an instruction.
    mask.chunks(240).map(|chunk| usize::from(chunk.iter().fold(0u8, |sum, &set| sum + u8::from(set)))).sum()
}

/// Where the mask is set, ascending.
pub fn positions(mask: &[bool]) -> Vec<u32> {
    let mut positions = Vec::with_capacity(count(mask));
    let (blocks, rest) = mask.as_chunks::<64>();
    for (start, block) in (0u32..).step_by(64).zip(blocks) {
        if !block.iter().fold(false, |any, &set| any | set) {
            continue;
        }
        let mut bits = 0;
        for (index, eight) in block.as_chunks::<8>().0.iter().enumerate() {
            // The multiplication gathers the lowest bit of each byte into the top byte.
            let bytes = u64::from_le_bytes(eight.map(u8::from));
            bits |= (bytes.wrapping_mul(0x0102_0408_1020_4080) >> 56) << (8 * index);
        }
        positions.extend((0..bits.count_ones()).map(|_| {
            let position = start + bits.trailing_zeros();
            bits &= bits - 1;
            position
        }));
    }
    let start = (mask.len() - rest.len()) as u32;
    positions.extend((start..).zip(rest).filter(|(_, set)| **set).map(|(position, _)| position));
    positions
}
