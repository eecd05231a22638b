//! The chosen plan, as `planscope explain` prints it.

use std::fmt;

use optimizer::estimate::PlanEstimator;
use optimizer::join_order::{Purpose, SearchedBlock};
use plan::caption::{count, number};
use plan::{Name, Op, Plan};
use search::{Algorithm, JoinTree, StopReason};
use serde::Serialize;
use ts_rs::TS;

use crate::Run;

/// `join_tree`, `cost` and `search` describe the largest join block.
#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Explanation {
    /// For a query with no join, its table. `None` if it has no table, or no join was searched.
    pub join_tree: Option<AliasTree>,
    /// What the search reckons the tree costs, the final join included.
    pub cost: f64,
    pub search: SearchSummary,
    pub plan: ExplainedOperator,
    /// Rows scanned, built and probed, once the plan has run.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub work: Option<u64>,
}

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ExplainedOperator {
    pub op: &'static str,
    /// The operator on one line, with its predicates, columns or keys.
    pub text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub table: Option<Name>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub alias: Option<Name>,
    /// A join's kind.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub join: Option<&'static str>,
    /// The estimate.
    pub rows: f64,
    /// Once the plan has run. An operator that was never asked for a row has 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub actual_rows: Option<u64>,
    /// For an index join that has run: the keys that it searched its index for.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub lookups: Option<u64>,
    /// The searches that its cache of keys saved.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub saved_lookups: Option<u64>,
    pub children: Vec<ExplainedOperator>,
}

/// How one block's search went.
#[derive(Clone, Debug, Serialize, TS)]
pub struct SearchSummary {
    /// The algorithm that ran last.
    pub algorithm: Algorithm,
    /// The pairs that were costed, each counted once whichever side builds.
    pub pairs: u64,
    /// No order that the graph allows is cheaper.
    pub exact: bool,
    pub requested: Algorithm,
    /// Why the requested algorithm ended.
    pub stop: StopReason,
}

/// Aliases, nested as `[probe, build]`.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(untagged)]
pub enum AliasTree {
    Relation(Name),
    Join(Box<(AliasTree, AliasTree)>),
}

impl AliasTree {
    fn with_leaves(tree: &JoinTree, leaf: &dyn Fn(usize) -> AliasTree) -> AliasTree {
        let Some((left, right)) = tree.inputs.as_deref() else {
            return leaf(tree.set.lowest());
        };
        let [left, right] = [left, right].map(|input| AliasTree::with_leaves(input, leaf));
        AliasTree::Join(Box::new((left, right)))
    }
}

impl SearchSummary {
    pub fn of(searched: &SearchedBlock) -> SearchSummary {
        let search::Solution {
            algorithm,
            pairs,
            exact,
            stop,
            ..
        } = searched.solution;
        SearchSummary {
            algorithm,
            pairs,
            exact,
            requested: searched.options.algorithm,
            stop,
        }
    }
}

/// `DPhyp, exact, 4 pairs`.
impl fmt::Display for SearchSummary {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let status = match self.stop {
            StopReason::Finished if self.exact => ", exact",
            StopReason::Finished => "",
            StopReason::Gate => " past the gate",
            StopReason::Budget => " past the budget",
            StopReason::Limit => " past the limit",
            StopReason::NoPlan => " as a fallback",
        };
        write!(
            f,
            "{}{status}, {}",
            self.algorithm.title(),
            count(self.pairs, "pair", "pairs")
        )
    }
}

impl Run {
    pub fn explain(&self) -> Explanation {
        self.explain_with(None)
    }

    /// With the actual rows and work of an execution, if there was one.
    pub fn explain_with(&self, profile: Option<&exec::Metrics>) -> Explanation {
        let plan = self.explain_operator(self.plan(), &self.estimator(), profile);
        let work = profile.map(exec::Metrics::work);
        let Some(searched) = self.largest_block() else {
            let mut aliases = Vec::new();
            self.plan()
                .walk(&mut |node| aliases.extend(scanned(node).map(|scan| &scan.alias)));
            let join_tree = if let [alias] = aliases[..] {
                Some(AliasTree::Relation(alias.clone()))
            } else {
                None
            };
            let algorithm = self.settings().search.algorithm;
            let search = SearchSummary {
                algorithm,
                pairs: 0,
                exact: self
                    .plan()
                    .find(&mut |node| node.as_join().is_some())
                    .is_none(),
                requested: algorithm,
                stop: StopReason::Finished,
            };
            return Explanation {
                join_tree,
                cost: 0.0,
                search,
                plan,
                work,
            };
        };
        Explanation {
            join_tree: Some(self.join_tree(searched)),
            cost: searched.cost(),
            search: SearchSummary::of(searched),
            plan,
            work,
        }
    }

    /// The block's joins as they run, and those under an early grouping among them.
    fn join_tree(&self, searched: &SearchedBlock) -> AliasTree {
        let tree = self.searches().oriented(searched, self.plan());
        AliasTree::with_leaves(&tree, &|leaf| match &searched.purpose {
            Purpose::AboveGrouping { relation, below } if *relation == leaf => {
                self.join_tree(below)
            }
            _ => AliasTree::Relation(searched.block.relations[leaf].alias.clone()),
        })
    }

    fn explain_operator(
        &self,
        plan: &Plan,
        estimator: &PlanEstimator,
        profile: Option<&exec::Metrics>,
    ) -> ExplainedOperator {
        let is_index_join = plan
            .as_join()
            .is_some_and(|join| join.method == plan::JoinMethod::Index);
        let index_join = profile
            .and_then(|profile| profile.operator(plan.id))
            .filter(|_| is_index_join);
        ExplainedOperator {
            op: plan.op_name(),
            text: self.ids().qualified().line(plan),
            table: scanned(plan).map(|scan| scan.table.name.clone()),
            alias: scanned(plan).map(|scan| scan.alias.clone()),
            join: plan.as_join().map(|join| join.kind.name()),
            rows: estimator.rows(plan),
            actual_rows: profile.map(|profile| {
                profile
                    .operator(plan.id)
                    .map_or(0, |operator| operator.rows)
            }),
            lookups: index_join.map(|counters| counters.lookups),
            saved_lookups: index_join.map(|counters| counters.saved_lookups),
            children: plan
                .inputs
                .iter()
                .map(|input| self.explain_operator(input, estimator, profile))
                .collect(),
        }
    }
}

fn scanned(plan: &Plan) -> Option<&plan::Scan> {
    if let Op::Scan(scan) = &plan.op {
        Some(scan)
    } else {
        None
    }
}

impl ExplainedOperator {
    /// A row for this operator and each below it: estimate, actual, and its branch of the tree.
    fn tabulate(&self, branch: &str, indent: &str, table: &mut Vec<[String; 3]>) {
        let actual = self
            .actual_rows
            .map(|rows| number(rows as f64))
            .unwrap_or_default();
        let lookups = self.lookups.zip(self.saved_lookups).map(|(made, saved)| {
            format!(
                " ({} made, {} saved)",
                count(made, "lookup", "lookups"),
                number(saved as f64)
            )
        });
        table.push([
            number(self.rows),
            actual,
            format!("{branch}{}{}", self.text, lookups.unwrap_or_default()),
        ]);
        for (index, child) in self.children.iter().enumerate() {
            let (branch, below) = if index + 1 < self.children.len() {
                ("├─ ", "│  ")
            } else {
                ("└─ ", "   ")
            };
            child.tabulate(
                &format!("{indent}{branch}"),
                &format!("{indent}{below}"),
                table,
            );
        }
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut table = vec![["Estimate", "Actual", "Operator"].map(String::from)];
        self.plan.tabulate("", "", &mut table);
        let [estimates, actuals] = [0, 1].map(|column| {
            table
                .iter()
                .map(|row| row[column].len())
                .fold(0, usize::max)
        });
        for [estimate, actual, operator] in &table {
            match self.work {
                Some(_) => writeln!(f, "{estimate:>estimates$}  {actual:>actuals$}  {operator}")?,
                None => writeln!(f, "{estimate:>estimates$}  {operator}")?,
            }
        }
        if self.search.pairs > 0 {
            writeln!(f, "\nSearch: {}; cost {}", self.search, number(self.cost))?;
        }
        self.work.iter().try_for_each(|&work| {
            writeln!(
                f,
                "Work: {} rows scanned, built and probed",
                number(work as f64)
            )
        })
    }
}
