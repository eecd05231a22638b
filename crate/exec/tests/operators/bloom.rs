use planscope_exec::bloom::{BloomFilter, mix};

/// The share of absent keys that pass. Keys are consecutive, as real ones often are.
fn false_positives(filter: &BloomFilter) -> f64 {
    (1 << 40..(1 << 40) + 200_000)
        .filter(|&key| filter.may_contain(mix(key)))
        .count() as f64
        / 200_000.0
}

#[test]
fn false_positives_are_few_and_as_predicted() {
    let keys = 1 << 16;
    for (bits_per_key, most) in [(8, 0.045), (16, 0.01)] {
        let mut filter = BloomFilter::for_keys(keys, bits_per_key);
        assert_eq!(filter.blocks().len() * 64, keys * bits_per_key as usize);
        (0..keys as u64).for_each(|key| filter.insert(mix(key)));
        assert!((0..keys as u64).all(|key| filter.may_contain(mix(key))));
        let (measured, expected) = (
            false_positives(&filter),
            BloomFilter::expected_false_positives(bits_per_key.into()),
        );
        println!("{bits_per_key} bits a key: {measured} measured, {expected} expected");
        assert!(
            measured <= most && (measured / expected - 1.0).abs() < 0.15,
            "{measured} against {expected}"
        );
    }
}

#[test]
fn a_sparse_filter_folds_without_losing_keys() {
    let mut filter = BloomFilter::for_keys(1 << 16, 8);
    (0..1 << 16).for_each(|row| filter.insert(mix(row % 1000)));
    filter.fold(8);
    assert!(
        filter.blocks().len() * 64 <= 1000 * 20,
        "{} blocks",
        filter.blocks().len()
    );
    assert!((0..1000).all(|key| filter.may_contain(mix(key))));
    assert!(false_positives(&filter) <= 0.045);
}
