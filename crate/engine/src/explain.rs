//! The chosen plan, as `planscope explain` prints it.

use std::fmt;

use optimizer::estimate::PlanEstimator;
use optimizer::join_order::{Purpose, SearchedBlock};
use plan::caption::{count, printed};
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
    /// What the search reckons the tree costs, the final join included. PostgreSQL's costs are of the whole plan.
    pub cost: f64,
    pub search: SearchSummary,
    pub plan: ExplainedOperator,
    /// Under PostgreSQL's costs, what its planner would do in this query and ours does not.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub not_modelled: Option<Vec<String>>,
    /// Rows scanned, built and probed, once the plan has run.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub work: Option<u64>,
}

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct ExplainedOperator {
    pub op: &'static str,
    /// The operator on one line, with its predicates, columns or keys.
    pub text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub table: Option<Name>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub alias: Option<Name>,
    /// A join's kind.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub join: Option<&'static str>,
    /// The estimate.
    pub rows: f64,
    /// Once the plan has run. An operator that was never asked for a row has 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub actual_rows: Option<u64>,
    /// For an index join that has run: the keys that it searched its index for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lookups: Option<u64>,
    /// The searches that its cache of keys saved.
    #[serde(skip_serializing_if = "Option::is_none")]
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
    /// The tree is the one that `search.tree` states.
    #[serde(skip)]
    pub forced: bool,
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
        let solution = &searched.solution;
        SearchSummary {
            algorithm: solution.algorithm,
            pairs: solution.pairs,
            exact: solution.exact,
            requested: searched.options.algorithm,
            stop: solution.stop,
            forced: searched.options.tree.is_some(),
        }
    }

    /// What made the tree, as it is named in a sentence.
    pub fn title(&self) -> &'static str {
        if self.forced {
            "Forced tree"
        } else {
            self.algorithm.title()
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
            self.title(),
            count(self.pairs, "pair", "pairs")
        )
    }
}

impl Run {
    pub fn explain(&self) -> Explanation {
        self.explain_with(None)
    }

    /// With the actual rows and work of an execution, if there was one.
    pub fn explain_with(&self, metrics: Option<&exec::Metrics>) -> Explanation {
        let plan = self.explain_operator(self.plan(), &self.estimator(), metrics);
        let work = metrics.map(exec::Metrics::work);
        let not_modelled = self.findings().whole_plan().map(|_| self.gaps());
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
                forced: false,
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
                not_modelled,
                work,
            };
        };
        Explanation {
            join_tree: Some(self.join_tree(searched)),
            cost: self.cost().unwrap_or_default(),
            search: SearchSummary::of(searched),
            plan,
            not_modelled,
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
        metrics: Option<&exec::Metrics>,
    ) -> ExplainedOperator {
        let counters = metrics.and_then(|metrics| metrics.operator(plan.id));
        let index_join = match plan.as_join() {
            Some(join) if join.method == plan::JoinMethod::Index => counters,
            _ => None,
        };
        let actual_rows = counters.map_or(0, |counters| counters.rows);
        let child = |input| self.explain_operator(input, estimator, metrics);
        ExplainedOperator {
            op: plan.op_name(),
            text: self.ids().qualified().line(plan),
            table: scanned(plan).map(|scan| scan.table.name.clone()),
            alias: scanned(plan).map(|scan| scan.alias.clone()),
            join: plan.as_join().map(|join| join.kind.name()),
            rows: estimator.rows(plan),
            actual_rows: metrics.and(Some(actual_rows)),
            lookups: index_join.map(|counters| counters.lookups),
            saved_lookups: index_join.map(|counters| counters.saved_lookups),
            children: plan.inputs.iter().map(child).collect(),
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
        let actual = self.actual_rows.map(|rows| printed(rows as f64));
        let mut line = format!("{branch}{}", self.text);
        if let (Some(made), Some(saved)) = (self.lookups, self.saved_lookups) {
            let made = count(made, "lookup", "lookups");
            line += &format!(" ({made} made, {} saved)", printed(saved as f64));
        }
        table.push([printed(self.rows), actual.unwrap_or_default(), line]);
        for (index, child) in self.children.iter().enumerate() {
            let is_last = index + 1 == self.children.len();
            let parts = if is_last {
                ["└─ ", "   "]
            } else {
                ["├─ ", "│  "]
            };
            let [branch, below] = parts.map(|part| format!("{indent}{part}"));
            child.tabulate(&branch, &below, table);
        }
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut table = vec![["Estimate", "Actual", "Operator"].map(String::from)];
        self.plan.tabulate("", "", &mut table);
        let width = |at: usize| table.iter().map(|row| row[at].len()).fold(0, usize::max);
        let (estimates, actuals) = (width(0), width(1));
        for [estimate, actual, operator] in &table {
            match self.work {
                Some(_) => writeln!(f, "{estimate:>estimates$}  {actual:>actuals$}  {operator}")?,
                None => writeln!(f, "{estimate:>estimates$}  {operator}")?,
            }
        }
        if self.search.pairs > 0 {
            writeln!(f, "\nSearch: {}; cost {}", self.search, printed(self.cost))?;
        }
        for gap in self.not_modelled.iter().flatten() {
            writeln!(f, "Not modelled: {gap}")?;
        }
        if let Some(work) = self.work {
            let work = printed(work as f64);
            writeln!(f, "Work: {work} rows scanned, built and probed")?;
        }
        Ok(())
    }
}
