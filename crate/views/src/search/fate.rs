//! Why a path was kept or pruned, in words.

use plan::caption::{apart, count};
use search::{FUZZ, Fate, Path, Paths, Pruning};

use super::paths::CandidateFate;
use super::trace::SearchTrace;

impl SearchTrace {
    pub(super) fn fate_in_words(
        &self,
        paths: &Paths,
        path: &Path,
        fate: Fate,
    ) -> (CandidateFate, String) {
        match fate {
            Fate::Cheapest => (CandidateFate::Cheapest, "cheapest".into()),
            Fate::Kept => self.why_kept(paths, path),
            Fate::Pruned(by) => {
                let winner = &paths.all()[by];
                let [cost, _] = apart([winner.cost.total, path.cost.total]);
                let reason = match paths.pruning() {
                    Pruning::Exact { .. } => {
                        format!("pruned by {cost}, {}", self.path_text(paths, by))
                    }
                    Pruning::Fuzzy { .. } => {
                        let (why, name) = (why_pruned(path, winner), winner.name());
                        let each = if winner.is_partial() { " a worker" } else { "" };
                        format!("{why}: {name} costs {cost}{each}")
                    }
                };
                (CandidateFate::Pruned, reason)
            }
        }
    }

    fn why_kept(&self, paths: &Paths, path: &Path) -> (CandidateFate, String) {
        let order = self.order_text(path);
        let reason = if path.is_partial() {
            let workers = count(
                usize::from(path.workers),
                "parallel worker",
                "parallel workers",
            );
            let order = order.map_or(String::new(), |order| format!(", sorted on {order}"));
            format!("kept: a share for {workers}{order}")
        } else if !path.parameters.is_empty() {
            let outer = self.block().list(path.parameters);
            format!("kept: one round of a loop that takes keys from {outer}")
        } else if let Some(order) = order {
            return (
                CandidateFate::KeptForOrder,
                format!("kept: sorted on {order}"),
            );
        } else if self.searched().plans_whole_level() && paths.pruning().values_startup(path) {
            "kept: its first row comes sooner".into()
        } else {
            "kept: no plan beats it in every way".into()
        };
        (CandidateFate::Kept, reason)
    }
}

fn why_pruned(path: &Path, winner: &Path) -> &'static str {
    if path.cost.disabled > winner.cost.disabled {
        "switched off by a setting"
    } else if path.cost.total <= winner.cost.total * FUZZ {
        "within 1% in cost, and better in no way"
    } else if path.order.is_empty() || !path.parameters.is_empty() {
        "dearer, and in no useful order"
    } else {
        "dearer, and in no better order"
    }
}
