//! The techniques beyond join order, each as the settings that switch it on alone.

use optimizer::Settings;

use super::Configuration;

const EAGER_AGGREGATION: &str = "partial_aggregate_pushdown";

pub(super) fn configurations(settings: &Settings) -> Vec<Configuration> {
    let others = settings
        .passes
        .disabled
        .iter()
        .map(String::as_str)
        .filter(|&name| name != EAGER_AGGREGATION);
    let with_eager = others.collect::<Vec<_>>().join(",");
    let without_eager = format!("{with_eager},{EAGER_AGGREGATION}");
    let plain = [
        ("passes.disabled", without_eager.as_str()),
        ("transfer.mode", "off"),
        ("cost.indexes", "none"),
    ];
    let techniques: [(&str, &[(&str, &str)]); _] = [
        ("Join order alone", &[]),
        ("Eager aggregation", &[("passes.disabled", &with_eager)]),
        ("Bloom join", &[("transfer.mode", "bloom-join")]),
        (
            "Transfer, small to large",
            &[("transfer.mode", "small-to-large")],
        ),
        (
            "Transfer, LargestRoot",
            &[("transfer.mode", "largest-root")],
        ),
        (
            "Yannakakis (exact filters)",
            &[
                ("transfer.mode", "largest-root"),
                ("transfer.filter", "exact"),
            ],
        ),
        (
            "Indexes on primary keys",
            &[("cost.model", "hash"), ("cost.indexes", "primary")],
        ),
        (
            "Indexes on foreign keys too",
            &[("cost.model", "hash"), ("cost.indexes", "foreign")],
        ),
    ];
    techniques
        .iter()
        .map(|(name, changes)| Configuration::new(name, plain.iter().chain(*changes).copied()))
        .collect()
}
