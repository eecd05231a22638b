//! A blocked Bloom filter. All of a key's bits lie in one 64-bit block, so a probe reads one word.

/// The bits that a key sets. Five gives the fewest false positives between 8 and 16 bits a key.
pub const BITS_PER_MASK: u32 = 5;

/// Looking a mask up is quicker than setting its bits one by one. Each is also used in 64 rotations.
static MASKS: [u64; 1024] = {
    let mut masks = [0u64; 1024];
    let (mut index, mut draw) = (0, 0);
    while index < masks.len() {
        draw += 1;
        masks[index] |= 1 << (mix(draw) >> 58);
        index += (masks[index].count_ones() == BITS_PER_MASK) as usize;
    }
    masks
};

/// Spreads every bit of a word over all the bits of the result.
#[inline]
pub const fn mix(word: u64) -> u64 {
    let word = (word ^ (word >> 32)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let word = (word ^ (word >> 29)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    word ^ (word >> 32)
}

/// Holds hashes, which must be well mixed.
#[derive(Clone, Debug)]
pub struct BloomFilter {
    blocks: Vec<u64>,
}

impl BloomFilter {
    /// A filter of so many blocks, at least one.
    pub fn with_blocks(blocks: usize) -> BloomFilter {
        BloomFilter {
            blocks: vec![0; blocks.max(1)],
        }
    }

    /// The size is rounded up to a power of two, which can be folded.
    pub fn for_keys(keys: usize, bits_per_key: u32) -> BloomFilter {
        let blocks = (keys as u64 * u64::from(bits_per_key)).div_ceil(64) as usize;
        BloomFilter::with_blocks(blocks.next_power_of_two().max(8))
    }

    pub fn blocks(&self) -> &[u64] {
        &self.blocks
    }

    /// A hash's block, which its upper half chooses, and its bits, which its lower half does.
    #[inline]
    pub fn place(&self, hash: u64) -> (usize, u64) {
        let block = ((hash >> 32) * self.blocks.len() as u64) >> 32;
        let mask = MASKS[hash as usize % MASKS.len()].rotate_left((hash >> 10) as u32);
        (block as usize, mask)
    }

    #[inline]
    pub fn insert(&mut self, hash: u64) {
        let (block, mask) = self.place(hash);
        self.blocks[block] |= mask;
    }

    /// Never false for a hash that was inserted.
    #[inline]
    pub fn may_contain(&self, hash: u64) -> bool {
        let (block, mask) = self.place(hash);
        self.blocks[block] & mask == mask
    }

    /// The share of the bits that are set.
    pub fn density(&self) -> f64 {
        let ones = self.blocks.iter().map(|block| block.count_ones());
        ones.map(f64::from).sum::<f64>() / (64 * self.blocks.len()) as f64
    }

    /// Halves a filter that repeated keys left sparse, for as long as it stays as sparse as one that
    /// has `bits_per_key`. Neighbours merge, since they are where a hash lands in half the blocks.
    pub fn fold(&mut self, bits_per_key: u32) {
        let full = 1.0 - libm::exp(-f64::from(BITS_PER_MASK) / f64::from(bits_per_key));
        while self.blocks.len() > 8
            && self.blocks.len().is_multiple_of(2)
            && 2.0 * self.density() < full
        {
            let pairs = self.blocks.chunks_exact(2);
            self.blocks = pairs.map(|pair| pair[0] | pair[1]).collect();
        }
    }

    /// The chance that an absent key passes. A block's keys follow a Poisson distribution, and for
    /// each count the chance that all of a probe's bits are set comes by inclusion and exclusion.
    pub fn expected_false_positives(bits_per_key: f64) -> f64 {
        let keys_per_block = 64.0 / bits_per_key;
        let (mut chance, mut ways, mut misses) = (0.0, 1.0, 1.0);
        for unset in (0..=BITS_PER_MASK).map(f64::from) {
            // `misses` is the chance that one key sets none of `unset` given bits.
            chance += ways * libm::exp(keys_per_block * (misses - 1.0));
            ways *= -(f64::from(BITS_PER_MASK) - unset) / (unset + 1.0);
            misses *= 1.0 - f64::from(BITS_PER_MASK) / (64.0 - unset);
        }
        chance.max(0.0)
    }
}
