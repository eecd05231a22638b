use super::{choices, settings};

choices!(
    pub enum TransferMode {
        Off = "off",
        BloomJoin = "bloom-join",
        SmallToLarge = "small-to-large",
        LargestRoot = "largest-root",
    }
);

choices!(
    pub enum FilterChoice {
        Auto = "auto",
        Bloom = "bloom",
        Exact = "exact",
    }
);

settings!(TransferSettings {
    /// How filters on join keys travel: from each build side to the scans that probe it, or in two
    /// passes over the whole join graph.
    "transfer.mode" => mode: TransferMode = TransferMode::Off,
    /// `bloom` always sends Bloom filters, and `exact` the keys themselves (Yannakakis). `auto` sends a
    /// bitmap for an integer key with a narrow range, and otherwise a Bloom filter.
    "transfer.filter" => filter: FilterChoice = FilterChoice::Auto,
    /// The least size of a Bloom filter, from 1 to 64 bits for each key.
    "transfer.bitsPerKey" => bits_per_key: u64 = 8,
});

impl TransferSettings {
    pub fn kind(&self) -> plan::FilterKind {
        let bits_per_key = self.bits_per_key.clamp(1, 64) as u32;
        match self.filter {
            FilterChoice::Exact => plan::FilterKind::Exact,
            choice => plan::FilterKind::Bloom {
                bits_per_key,
                or_bitmap: choice == FilterChoice::Auto,
            },
        }
    }
}
