//! The run's query with no technique beyond join order, and then with each alone.

use optimizer::Settings;

use crate::measurements::Measurements;
use crate::prelude::*;
use crate::trials::{Configuration, Queries, Trials};

const EAGER_AGGREGATION: &str = "partial_aggregate_pushdown";

pub struct TechniquesExperiment(Trials);

impl Experiment for TechniquesExperiment {
    const NAME: &str = "techniques";
    const DESCRIPTION: &str =
        "Measure the query with each technique: eager aggregation, filters on join keys, indexes";

    type Request = NoRequest;
    type Report = Measurements;

    fn start(run: &Run, _: NoRequest) -> Result<Self> {
        let configurations = configurations(run.settings());
        Trials::new(Queries::of(run)?, configurations, 2).map(TechniquesExperiment)
    }

    fn advance(&mut self) -> Result<Progress> {
        Ok(self.0.advance())
    }

    fn report(&self) -> Measurements {
        Measurements::of(&self.0)
    }
}

fn configurations(settings: &Settings) -> Vec<Configuration> {
    let mut others = settings.passes.disabled.clone();
    others.retain(|name| name != EAGER_AGGREGATION);
    let with_eager = others.join(",");
    let without_eager = format!("{with_eager},{EAGER_AGGREGATION}");
    // Whatever a technique sets is set here too, so that each differs from this in the technique alone.
    let plain = [
        ("passes.disabled", without_eager.as_str()),
        ("transfer.mode", "off"),
        ("transfer.filter", "auto"),
        ("cost.model", "hash"),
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
        ("Indexes on primary keys", &[("cost.indexes", "primary")]),
        (
            "Indexes on foreign keys too",
            &[("cost.indexes", "foreign")],
        ),
    ];
    let alone = |(name, changes)| Configuration::new(name, &[&plain[..], changes].concat());
    techniques.map(alone).into()
}
