//! How much a query's work depends on its join order, with and without predicate transfer.

use optimizer::Settings;
use optimizer::settings::TransferMode;
use plan::caption::number;
use plan::{Caption, Error, Result};
use serde::Serialize;
use ts_rs::TS;

use super::{Configuration, Trial};

const MOST_ORDERS: u32 = 1000;
const SERIES: [&str; 2] = ["Without transfer", "With transfer"];

/// A random order is stopped at this many times the work of the optimizer's, which is tried first.
pub(super) fn budget(chosen: &Trial) -> u64 {
    chosen.work.saturating_mul(50).max(1_000_000)
}

/// The optimizer's order and then the random ones, each without transfer and then with it.
pub(super) fn configurations(orders: u32, settings: &Settings) -> Result<Vec<Configuration>> {
    if !(1..=MOST_ORDERS).contains(&orders) {
        return Err(Error::limit(format!(
            "a robustness study takes from 1 to {} orders",
            number(MOST_ORDERS.into())
        )));
    }
    let schedule = if settings.transfer.mode == TransferMode::SmallToLarge {
        "small-to-large"
    } else {
        "largest-root"
    };
    let pair = |seed: u32| {
        let name = if seed == 0 {
            "chosen order".into()
        } else {
            format!("order {seed}")
        };
        let seed = seed.to_string();
        let random = [
            ("search.algorithm", "random"),
            ("search.samples", "1"),
            ("search.seed", &seed),
            ("search.tree", "none"),
        ];
        let order = random.into_iter().filter(|_| seed != "0");
        ["off", schedule].map(|mode| {
            Configuration::new(
                &format!("{name}, transfer {mode}"),
                order.clone().chain([("transfer.mode", mode)]),
            )
        })
    };
    Ok((0..=orders).flat_map(pair).collect())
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

impl RobustnessReport {
    pub(super) fn of(done: &[Trial]) -> RobustnessReport {
        let spread = |(index, name): (usize, &&'static str)| {
            let mut trials = done.iter().skip(index).step_by(SERIES.len()).cloned();
            let (chosen, orders) = (trials.next(), trials.collect::<Vec<_>>());
            let mut works: Vec<u64> = orders.iter().map(|trial| trial.work.max(1)).collect();
            works.sort_unstable();
            let [least, median, most] = [0, works.len() / 2, works.len().saturating_sub(1)]
                .map(|at| works.get(at).copied().unwrap_or(1));
            let stopped = orders
                .iter()
                .filter(|trial| trial.stopped.is_some())
                .count();
            OrderSpread {
                name,
                chosen,
                orders,
                least,
                median,
                most,
                spread: most as f64 / least as f64,
                stopped,
            }
        };
        let series: Vec<OrderSpread> = SERIES.iter().enumerate().map(spread).collect();
        let times = |series: &OrderSpread| {
            let bound = if series.stopped > 0 { "over " } else { "" };
            format!(
                "{bound}{}×",
                number((series.spread * 100.0).round() / 100.0)
            )
        };
        let caption = match series[0]
            .chosen
            .as_ref()
            .and_then(|chosen| chosen.stopped.as_ref())
        {
            Some(error) => Caption::new(format!("The query does not run: {error}")),
            None => Caption::new(format!(
                "Of {} random orders, the worst does ",
                series[1].orders.len()
            ))
            .strong(times(&series[0]))
            .text(" the work of the best. With predicate transfer it does ")
            .strong(times(&series[1]))
            .text("."),
        };
        RobustnessReport { series, caption }
    }
}
