//! The executor's Bloom filter, small enough to watch.

use exec::bloom::{BloomFilter, mix};
use plan::caption::count;
use plan::{Caption, Error, Result, Role};
use serde::Serialize;
use ts_rs::TS;

const BLOCKS: usize = 8;
const PROBES: u64 = 100;
const BITS_PER_KEY: std::ops::RangeInclusive<u32> = 2..=24;

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct BloomKey {
    pub key: u64,
    pub block: usize,
    pub bits: Vec<u32>,
    pub inserted: bool,
    pub passes: bool,
    pub caption: Caption,
}

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct BloomExample {
    /// The bits that are set in each block.
    pub blocks: Vec<Vec<u32>>,
    /// As many as the filter has room for.
    pub keys: Vec<BloomKey>,
    /// Keys that are never inserted.
    pub probes: Vec<BloomKey>,
    pub summary: Caption,
}

fn set_bits(word: u64) -> Vec<u32> {
    (0..64).filter(|bit| word >> bit & 1 == 1).collect()
}

/// A filter of 512 bits, after the first `inserted` of the keys that it has room for.
pub fn bloom_example(bits_per_key: u32, inserted: u64) -> Result<BloomExample> {
    if !BITS_PER_KEY.contains(&bits_per_key) {
        return Err(Error::input(format!(
            "the example has {} to {} bits a key",
            BITS_PER_KEY.start(),
            BITS_PER_KEY.end()
        )));
    }
    let room = (BLOCKS as u64 * 64) / u64::from(bits_per_key);
    let inserted = inserted.min(room);
    let mut filter = BloomFilter::with_blocks(BLOCKS);
    for key in 1..=inserted {
        filter.insert(mix(key));
    }
    let describe = |key: u64| {
        let (block, mask) = filter.place(mix(key));
        let unset = (mask & !filter.blocks()[block]).count_ones();
        let caption = Caption::new("Key ").strong(key.to_string()).text(format!(
            " hashes to block {block} and a mask of {} bits. ",
            mask.count_ones()
        ));
        let caption = match (key <= inserted, unset) {
            (true, _) => caption.text("Inserting it set them, so it will always pass."),
            (_, 0) => caption
                .text("Other keys have set them all: ")
                .part(Role::Misestimated, "a false positive")
                .text("."),
            _ => caption.text(format!(
                "With {} unset, it is certainly absent.",
                count(unset, "bit", "bits")
            )),
        };
        BloomKey {
            key,
            block,
            bits: set_bits(mask),
            inserted: key <= inserted,
            passes: unset == 0,
            caption,
        }
    };
    let probes: Vec<BloomKey> = (1001..1001 + PROBES).map(describe).collect();
    let passing = probes.iter().filter(|probe| probe.passes).count();
    let summary = format!(
        "{} set {:.0}% of the bits. Of {PROBES} absent keys, ",
        count(inserted, "key has", "keys have"),
        100.0 * filter.density()
    );
    Ok(BloomExample {
        blocks: filter.blocks().iter().copied().map(set_bits).collect(),
        keys: (1..=room).map(describe).collect(),
        probes,
        summary: Caption::new(summary)
            .strong(passing.to_string())
            .text(if passing == 1 { " passes." } else { " pass." }),
    })
}

#[derive(Clone, Copy, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct FalsePositives {
    pub bits_per_key: u32,
    pub expected: f64,
    pub measured: f64,
}

/// The share of absent keys that pass a full filter of 2,048 blocks, for each size.
pub fn false_positives() -> Vec<FalsePositives> {
    const ABSENT: u64 = 100_000;
    let measure = |bits_per_key: u32| {
        let mut filter = BloomFilter::with_blocks(2048);
        let keys = filter.blocks().len() as u64 * 64 / u64::from(bits_per_key);
        for key in 0..keys {
            filter.insert(mix(key));
        }
        let passing = (keys..keys + ABSENT)
            .filter(|&key| filter.may_contain(mix(key)))
            .count();
        let expected = BloomFilter::expected_false_positives(bits_per_key.into());
        FalsePositives {
            bits_per_key,
            expected,
            measured: passing as f64 / ABSENT as f64,
        }
    };
    BITS_PER_KEY.map(measure).collect()
}
