//! Walks a plan, and asks an estimator about each operator.

use std::cell::RefCell;
use std::rc::Rc;

use plan::{
    BufferId, ColumnId, DataType, Expr, Identities, NodeId, Op, Plan, Predicate, same_name,
};
use rustc_hash::FxHashMap;

use super::figure::{joined, values, worked_out};
use super::textbook::filter::conjunction;
use super::textbook::groups::of_each_table;
use super::{
    Condition, Derivation, Estimator, Figure, FilteredTable, PairEstimator, Samples, Scope,
    filtered_scan,
};
use crate::fork::{JoinBlock, Relation};
use crate::properties::Notes;
use crate::settings::EstimateSettings;
use crate::{Context, Environment, Findings};

/// Estimates the operators of one plan. It remembers each, so keep it while the plan is the same.
pub struct PlanEstimator<'a> {
    pub env: Environment<'a>,
    pub settings: &'a EstimateSettings,
    pub model: &'static dyn Estimator,
    pub(super) notes: Notes,
    pub(super) samples: Samples,
    /// Present when derivations are wanted.
    names: Option<&'a Identities>,
    /// The whole plan, in which the definitions of CTEs and domains are found.
    root: Plan,
    known: RefCell<FxHashMap<NodeId, (Plan, Estimate<'a>)>>,
    /// Of the block that was last asked about.
    pairs: RefCell<Option<Rc<PairEstimator>>>,
}

#[derive(Clone)]
enum Estimate<'a> {
    /// A scan under nothing but filters.
    Table(Rc<FilteredTable<'a>>),
    Rows(Figure),
}

/// What a buffer holds: these columns of this plan, perhaps without duplicates.
pub(super) struct Buffer<'p> {
    pub plan: &'p Plan,
    pub columns: &'p [ColumnId],
    pub distinct: bool,
}

impl<'a> Context<'a> {
    /// An estimator for `root` and its parts, or for rewritten forms of them.
    pub fn estimator(&self, root: &Plan) -> PlanEstimator<'a> {
        PlanEstimator::new(self.env, &self.findings, root)
    }
}

/// What the rest of the optimizer asks.
impl<'a> PlanEstimator<'a> {
    pub fn new(env: Environment<'a>, findings: &Findings, root: &Plan) -> Self {
        Self::with_notes(env, findings.notes.clone(), findings.samples(), root)
    }

    /// Ignores the rows that the join search settled on: for other beliefs than it had.
    pub fn afresh(env: Environment<'a>, findings: &Findings, root: &Plan) -> Self {
        Self::with_notes(env, findings.notes.without_rows(), findings.samples(), root)
    }

    fn with_notes(env: Environment<'a>, notes: Notes, samples: Samples, root: &Plan) -> Self {
        PlanEstimator {
            env,
            settings: &env.settings.estimate,
            model: env.settings.estimate.model,
            notes,
            samples,
            names: None,
            root: root.clone(),
            known: RefCell::default(),
            pairs: RefCell::default(),
        }
    }

    /// Makes every estimate keep its derivation.
    pub fn explaining(mut self, names: &'a Identities) -> Self {
        self.names = Some(names);
        self.known.get_mut().clear();
        self.pairs.take();
        self
    }

    /// Finite and never negative.
    pub fn rows(&self, plan: &Plan) -> f64 {
        let searched = self.notes.rows(plan.id);
        searched.unwrap_or_else(|| self.estimated_rows(plan).value)
    }

    /// The rows of a block's filtered tables, and of the scans below, for later passes to reuse.
    pub fn filtered_rows(&self, block: &JoinBlock) -> impl Iterator<Item = (NodeId, f64)> {
        let plans = block.relations.iter().map(|relation| &relation.plan);
        plans
            .filter(|plan| !plan.inputs.is_empty() && filtered_scan(plan).is_some())
            .flat_map(|plan| [plan, plan.input()])
            .map(|plan| (plan.id, self.estimated_rows(plan).value))
    }

    /// Whether the operator's rows are those of a set in a join search.
    pub fn was_searched(&self, plan: &Plan) -> bool {
        self.notes.rows(plan.id).is_some()
    }

    /// `None` unless the estimator is [`explaining`](Self::explaining).
    pub fn derivation(&self, plan: &Plan) -> Option<Derivation> {
        self.estimated_rows(plan).into_derivation()
    }

    /// The distinct combinations of `keys` among the rows of `input`.
    pub fn distinct(&self, input: &Plan, keys: &[Expr]) -> f64 {
        self.groups(input, keys).value
    }

    /// The same if there were rows enough for them all.
    pub fn combinations(&self, input: &Plan, keys: &[Expr]) -> f64 {
        let tables = of_each_table(self, input, &keys.iter().collect::<Vec<_>>());
        values(&tables)
            .map(|groups| self.settings.rounding.apply(groups))
            .product::<f64>()
            .ceil()
    }

    /// The share of groups that pass conditions on their aggregates, of which nothing is known.
    pub fn share_of_groups(&self, having: &[Predicate]) -> f64 {
        conjunction(self, Scope::Inputs(&[]), having.iter().map(|it| &it.expr)).value
    }

    /// The estimates of a block as PostgreSQL's search makes them.
    pub fn pairs(&self, block: &JoinBlock) -> Rc<PairEstimator> {
        let known = self.pairs.borrow().clone();
        let known = known.filter(|pairs| Rc::ptr_eq(&pairs.clauses, block.clauses()));
        let pairs =
            known.unwrap_or_else(|| Rc::new(PairEstimator::new(self, block, block.clauses())));
        self.pairs.replace(Some(pairs.clone()));
        pairs
    }

    /// The fraction of the rows of `input` for which `condition` is true.
    pub fn selectivity(&self, input: &Plan, condition: &Expr) -> f64 {
        self.selectivity_over(&[input], condition).value
    }
}

/// What estimators ask, of the parts of the plan below.
impl<'a> PlanEstimator<'a> {
    /// An input's rows, as the search settled them if it did.
    pub fn input_rows(&self, plan: &Plan) -> Figure {
        let (Some(searched), None) = (self.notes.rows(plan.id), filtered_scan(plan)) else {
            return self.estimated_rows(plan);
        };
        // An explanation goes on into the join, as long as it arrives at the search's own number.
        if self.is_explaining() {
            let estimated = self.estimated_rows(plan);
            if (estimated.value - searched).abs() <= 1e-9 * searched {
                return estimated.exactly(searched);
            }
        }
        let figure = self.figure(searched, "as the join search found", &[]);
        figure.named(|| plan.title())
    }

    /// The same, unless the user has stated them.
    pub fn relation_rows(&self, relation: &Relation) -> Figure {
        let mut rows = self.input_rows(&relation.plan);
        if let Some(stated) = self.stated_rows(&relation.alias)
            && stated != rows.value
        {
            rows = self.overridden(rows, stated, "as stated");
        }
        rows.named(|| &relation.alias)
    }

    /// What the user has stated of a condition on two or more stored columns of `plans`.
    pub(super) fn stated_join_selectivity(
        &self,
        plans: &[&Plan],
        condition: &Expr,
    ) -> Option<Figure> {
        if self.env.statistics.selectivities.is_empty() {
            return None;
        }
        let stored = |id| self.find_column(Scope::Inputs(plans), id).stored;
        let columns: Vec<_> = condition
            .columns()
            .iter()
            .map(stored)
            .collect::<Option<_>>()?;
        self.stated_selectivity(&columns)
            .filter(|_| columns.len() > 1)
    }

    /// `None` unless the plan is a scan under nothing but filters.
    pub fn table(&self, plan: &Plan) -> Option<Rc<FilteredTable<'a>>> {
        match self.estimate(plan) {
            Estimate::Table(table) => Some(table),
            Estimate::Rows(_) => None,
        }
    }

    pub fn selectivity_of(&self, condition: &Condition) -> Figure {
        let figure = self.model.selectivity(self, condition);
        let capped = figure.value.min(1.0);
        figure
            .then(capped, "at most 1", &[])
            .named(|| self.sql(condition.expr))
    }

    /// The selectivity of `expr` among all combinations of the inputs' rows.
    pub fn selectivity_over(&self, inputs: &[&Plan], expr: &Expr) -> Figure {
        conjunction(self, Scope::Inputs(inputs), expr.conjuncts())
    }

    pub fn groups<'e>(&self, input: &Plan, keys: impl IntoIterator<Item = &'e Expr>) -> Figure {
        let keys: Vec<&Expr> = keys.into_iter().collect();
        if !keys.is_empty() {
            return self.model.groups(self, input, &keys);
        }
        let one = self.figure(1.0, "one row, with no groups", &[]);
        if self.is_explaining() {
            return one.from([&self.input_rows(input)]);
        }
        one
    }

    pub fn distinct_rows(&self, input: &Plan, columns: &[ColumnId]) -> Figure {
        // Only identities matter to the count of groups, so any type will do.
        let key = |&id| Expr::column(id, DataType::UNKNOWN);
        self.groups(input, &columns.iter().map(key).collect::<Vec<_>>())
    }

    fn estimated_rows(&self, plan: &Plan) -> Figure {
        match self.estimate(plan) {
            Estimate::Table(table) => table.rows.clone(),
            Estimate::Rows(rows) => rows,
        }
    }

    fn estimate(&self, plan: &Plan) -> Estimate<'a> {
        if let Some((known, estimate)) = self.known.borrow().get(&plan.id)
            && known.same(plan)
        {
            return estimate.clone();
        }
        let Some(scan) = filtered_scan(plan) else {
            let rows = self.model.operator_rows(self, plan).at(plan.span);
            return self.remember(plan, Estimate::Rows(rows));
        };
        // A stated cardinality is of the filtered table, so the scan below keeps all its rows.
        if let Some(below) = plan.inputs.first()
            && below.inputs.is_empty()
        {
            let rows = self.stored_rows(scan).named(|| &scan.alias).at(below.span);
            self.remember(below, Estimate::Rows(rows));
        }
        let table = FilteredTable::new(self, plan, scan);
        self.remember(plan, Estimate::Table(Rc::new(table)))
    }

    fn remember(&self, plan: &Plan, estimate: Estimate<'a>) -> Estimate<'a> {
        let entry = (plan.clone(), estimate.clone());
        self.known.borrow_mut().insert(plan.id, entry);
        estimate
    }

    pub(super) fn buffer(&self, id: BufferId) -> Option<Buffer<'_>> {
        let owner = self.root.find(&mut |plan| buffer_of(plan, id).is_some())?;
        buffer_of(owner, id)
    }

    /// The rows that the user has stated for one relation.
    pub(super) fn stated_rows(&self, alias: &str) -> Option<f64> {
        let stated = &self.env.statistics.cardinalities;
        let bit = stated.aliases.iter().position(|a| same_name(a, alias))?;
        let entry = stated.entries.iter().rfind(|e| e.relations == 1 << bit)?;
        Some(entry.rows)
    }
}

/// How estimators write their answers.
impl PlanEstimator<'_> {
    pub fn is_explaining(&self) -> bool {
        self.names.is_some()
    }

    /// A number and its arithmetic, in which each `{}` shows one of `numbers`.
    pub fn figure(&self, value: f64, arithmetic: &str, numbers: &[f64]) -> Figure {
        self.figure_with(value, || worked_out(arithmetic, numbers, value))
    }

    pub fn figure_with(&self, value: f64, arithmetic: impl FnOnce() -> String) -> Figure {
        if self.is_explaining() {
            Figure::explained(value, arithmetic())
        } else {
            Figure::unexplained(value)
        }
    }

    pub fn product(&self, parts: &[Figure]) -> Figure {
        self.figure_with(values(parts).product(), || joined(parts, " × "))
            .from(parts)
    }

    pub fn sum(&self, parts: &[Figure]) -> Figure {
        self.figure_with(values(parts).sum(), || joined(parts, " + "))
            .from(parts)
    }

    /// Rounds rows as `estimate.rounding` says.
    pub fn rounded(&self, mut rows: Figure) -> Figure {
        // 10,000 × 0.01 × 0.03 is 3 to anyone who checks it.
        let whole = rows.value.round();
        if (rows.value - whole).abs() < 1e-13 * whole {
            rows = rows.exactly(whole);
        }
        let rounded = self.settings.rounding.apply(rows.value);
        rows.then(rounded, "rounded", &[])
    }

    /// Rows that take the place of an estimate, which stays in their derivation.
    pub(super) fn overridden(&self, estimate: Figure, rows: f64, reason: &str) -> Figure {
        self.figure(rows, reason, &[])
            .from([&estimate.named(|| "without that")])
    }

    /// An expression as SQL, for derivations.
    pub fn sql(&self, expr: &Expr) -> String {
        self.names
            .map_or_else(String::new, |names| names.qualified().expr(expr))
    }

    pub fn conjuncts_sql<'e>(&self, conjuncts: impl IntoIterator<Item = &'e Expr>) -> String {
        let texts: Vec<String> = conjuncts.into_iter().map(|expr| self.sql(expr)).collect();
        texts.join(" AND ")
    }
}

/// The buffer `id`, if this operator fills it.
fn buffer_of(plan: &Plan, id: BufferId) -> Option<Buffer<'_>> {
    let (columns, distinct) = match &plan.op {
        Op::With(cte) if cte.buffer == id => (&cte.columns, false),
        Op::SetOperation(set) if set.recursive == Some(id) => (&set.sources[0], false),
        Op::Join(join) => match &join.domain {
            Some(domain) if domain.buffer == id => (&domain.columns, true),
            _ => return None,
        },
        _ => return None,
    };
    Some(Buffer {
        plan: plan.input(),
        columns,
        distinct,
    })
}
