//! How much a query's work depends on its join order, with and without predicate transfer.

use optimizer::settings::TransferMode;
use plan::Caption;

use crate::measurements::Measurements;
use crate::prelude::*;
use crate::trials::{Configuration, Queries, Trial, Trials};

const MOST_ORDERS: u32 = 1000;
/// A random order is stopped at this many times the work of the optimizer's, or at this much if that is more.
const WORK_FACTOR: u64 = 50;
const LEAST_BUDGET: u64 = 1_000_000;

#[derive(Clone, Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct RobustnessRequest {
    pub orders: u32,
}

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct OrderSpread {
    pub name: &'static str,
    /// The optimizer's own order.
    pub chosen: Option<Trial>,
    /// Order `i` is that of `search.seed = i + 1`.
    pub orders: Vec<Trial>,
    pub least: u64,
    pub median: u64,
    pub most: u64,
    /// The most work over the least.
    pub spread: f64,
    /// How many orders were stopped. If any was, `most` and `spread` are lower bounds.
    pub stopped: usize,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct RobustnessReport {
    pub series: Vec<OrderSpread>,
    pub caption: Caption,
}

/// It runs the optimizer's order and then the random ones, each without transfer and then with it.
pub struct RobustnessExperiment(Trials);

impl Experiment for RobustnessExperiment {
    const NAME: &str = "robustness";
    const DESCRIPTION: &str =
        "Measure the query in random join orders, with and without predicate transfer";
    const OPTIONS: &[CommandOption] =
        &[CommandOption::new("orders", Takes::Count, "How many random orders").or("30")];

    type Request = RobustnessRequest;
    type Report = Measurements;

    fn start(run: &Run, RobustnessRequest { orders }: RobustnessRequest) -> Result<Self> {
        if !(1..=MOST_ORDERS).contains(&orders) {
            let most = number(MOST_ORDERS.into());
            let message = format!("a robustness study takes from 1 to {most} orders");
            return Err(Error::limit(message));
        }
        let modes = match run.settings().transfer.mode {
            TransferMode::SmallToLarge => ["off", "small-to-large"],
            _ => ["off", "largest-root"],
        };
        let mut configurations = Vec::new();
        for mode in modes {
            let name = format!("chosen order, transfer {mode}");
            configurations.push(Configuration::new(&name, &[("transfer.mode", mode)]));
        }
        for seed in 1..=orders {
            for mode in modes {
                let name = format!("order {seed}, transfer {mode}");
                let settings = [
                    ("search.algorithm", "random"),
                    ("search.samples", "1"),
                    ("search.seed", &seed.to_string()),
                    ("search.tree", "none"),
                    ("transfer.mode", mode),
                ];
                configurations.push(Configuration::new(&name, &settings));
            }
        }
        Trials::new(Queries::of(run)?, configurations, 1).map(RobustnessExperiment)
    }

    fn advance(&mut self) -> Result<Progress> {
        if let Some(chosen) = self.0.done.first() {
            self.0.budget = chosen.work.saturating_mul(WORK_FACTOR).max(LEAST_BUDGET);
        }
        Ok(self.0.advance())
    }

    fn report(&self) -> Measurements {
        let every_other = |first: usize| self.0.done.iter().skip(first).step_by(2).cloned();
        let without = OrderSpread::of("Without transfer", every_other(0));
        let with = OrderSpread::of("With transfer", every_other(1));
        let robustness = RobustnessReport {
            caption: caption(&without, &with),
            series: vec![without, with],
        };
        Measurements {
            robustness: Some(robustness),
            ..Measurements::of(&self.0)
        }
    }
}

impl OrderSpread {
    fn of(name: &'static str, mut trials: impl Iterator<Item = Trial>) -> OrderSpread {
        let chosen = trials.next();
        let orders: Vec<Trial> = trials.collect();
        let mut works: Vec<u64> = orders.iter().map(|trial| trial.work.max(1)).collect();
        works.sort_unstable();
        let [least, median, most] = [works.first(), works.get(works.len() / 2), works.last()]
            .map(|work| work.copied().unwrap_or(1));
        OrderSpread {
            name,
            chosen,
            least,
            median,
            most,
            spread: most as f64 / least as f64,
            stopped: orders.iter().filter(|trial| !trial.has_result()).count(),
            orders,
        }
    }

    fn times(&self) -> String {
        let bound = if self.stopped > 0 { "over " } else { "" };
        format!("{bound}{}×", number((self.spread * 100.0).round() / 100.0))
    }
}

fn caption(without: &OrderSpread, with: &OrderSpread) -> Caption {
    if let Some(chosen) = &without.chosen
        && let Some(error) = &chosen.stopped
    {
        return Caption::new(format!("The query does not run: {error}"));
    }
    let orders = with.orders.len();
    Caption::new(format!("Of {orders} random orders, the worst does "))
        .strong(without.times())
        .text(" the work of the best. With predicate transfer it does ")
        .strong(with.times())
        .text(".")
}

impl Tabular for RobustnessReport {
    fn sheet(&self) -> Sheet {
        let mut sheet = Sheet::new(&[
            "work", "chosen", "least", "median", "most", "spread", "stopped",
        ]);
        for series in &self.series {
            let chosen = series.chosen.as_ref().filter(|trial| trial.has_result());
            let mut row = row![series.name, chosen.map(|trial| trial.work)];
            row.extend(row![series.least, series.median, series.most]);
            row.extend(row![series.spread, series.stopped]);
            sheet.rows.push(row);
        }
        sheet.notes.push(self.caption.to_string());
        sheet
    }
}
