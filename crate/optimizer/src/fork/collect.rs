//! Reads a block's relations, conjuncts and operators off the plan.

use indexmap::IndexSet;
use plan::{
    Comparison, Error, Expr, ExprKind, Identities, JoinKind, Name, Op, Plan, Predicate, Result,
    limits, same_name,
};
use search::{Conjunct, EdgeKind, Operator, Origin, Query, RelSet, Shape};

use super::{BlockOperator, BlockPredicate, JoinBlock, Relation, classes};
use crate::Context;
use crate::cost::Methods;
use crate::properties::equalities::is_fixed;
use crate::properties::nulls::rejects_null;
use crate::rewrite::inspect::is_kind;
use crate::settings::SearchSettings;

/// Whether `plan` is a reorderable join, or filters on top of one.
pub fn is_block(plan: &Plan, settings: &SearchSettings) -> bool {
    match &plan.op {
        Op::Filter(_) => is_block(plan.input(), settings),
        Op::Join(join) => {
            let is_plain = !join.dependent && join.domain.is_none() && join.test.is_none();
            let is_comparison = |predicate: &Predicate| compares_inputs(plan, &predicate.expr);
            let is_opaque =
                || !join.is_cross_product() && !join.conditions.iter().any(is_comparison);
            let is_fixed = (settings.comparisons_only && is_opaque())
                || (!settings.split_conjuncts && join.is_cross_product());
            is_plain && edge_kind(join.kind).is_some() && !is_fixed
        }
        _ => false,
    }
}

fn compares_inputs(join: &Plan, expr: &Expr) -> bool {
    let reads = |expr: &Expr, side: usize| {
        let columns = expr.columns();
        !columns.is_empty() && columns.is_subset(join.inputs[side].output())
    };
    expr.as_comparison()
        .is_some_and(|(_, a, b)| (reads(a, 0) && reads(b, 1)) || (reads(a, 1) && reads(b, 0)))
}

/// The right side's columns of a semi join that has only equalities, if the cost model has a use for them.
fn distinct_keys(plan: &Plan, settings: &SearchSettings) -> Vec<Expr> {
    let key = |condition: &Predicate| {
        let (_, right) = plan.join_key(&condition.expr)?;
        let is_plain = condition.expr.kind == ExprKind::Compare(Comparison::Equal)
            && right.as_column().is_some();
        is_plain.then(|| right.clone())
    };
    if !is_kind(plan, JoinKind::Semi) || settings.cost_model.methods() != Methods::WholePlan {
        return Vec::new();
    }
    let keys: Option<IndexSet<Expr>> = plan.op.predicates().iter().map(key).collect();
    // Rows that all have one key are not worth making distinct.
    let keys = keys.filter(|keys| !keys.iter().all(|key| is_fixed(key, &plan.inputs[1])));
    keys.into_iter().flatten().collect()
}

fn edge_kind(kind: JoinKind) -> Option<EdgeKind> {
    match kind {
        JoinKind::Inner => Some(EdgeKind::Inner),
        JoinKind::Left | JoinKind::Right => Some(EdgeKind::Left),
        JoinKind::Full => Some(EdgeKind::Full),
        JoinKind::Semi => Some(EdgeKind::Semi),
        JoinKind::Anti => Some(EdgeKind::Anti),
        JoinKind::NullAwareAnti | JoinKind::Mark(_) | JoinKind::Single => None,
    }
}

/// Takes apart the block at `root`. Unless [`is_block`] holds for it, it is a block of one relation.
pub fn fork(root: &Plan, cx: &mut Context) -> Result<JoinBlock> {
    let (settings, ids) = (&cx.env.settings.search, &cx.ids);
    let mut collector = Collector {
        settings,
        owners: vec![RelSet::EMPTY; ids.column_count()],
        relations: Vec::new(),
        holders: Vec::new(),
        joins: Vec::new(),
        operators: Vec::new(),
        query: Query {
            cross_products: settings.cross_products,
            ..Query::default()
        },
    };
    collector.visit(root, ids).map_err(|e| e.at(root.span))?;
    Ok(collector.finish(root, cx))
}

struct Collector<'a> {
    settings: &'a SearchSettings,
    /// The relation of each column, by id.
    owners: Vec<RelSet>,
    relations: Vec<Relation>,
    /// The filters and inner joins, each with the relations below it.
    holders: Vec<(&'a Plan, RelSet)>,
    joins: Vec<(RelSet, Plan)>,
    operators: Vec<&'a Plan>,
    query: Query,
}

impl<'a> Collector<'a> {
    fn visit(&mut self, plan: &'a Plan, ids: &Identities) -> Result<RelSet> {
        if !is_block(plan, self.settings) {
            return self.add_relation(plan, ids);
        }
        let left = self.visit(plan.input(), ids)?;
        let Some(join) = plan.as_join() else {
            self.holders.push((plan, left));
            return Ok(left);
        };
        let right = self.visit(&plan.inputs[1], ids)?;
        self.query.written.push((left, right));
        self.joins.push((left | right, plan.clone()));
        match edge_kind(join.kind) {
            None | Some(EdgeKind::Inner) => self.holders.push((plan, left | right)),
            Some(kind) if join.kind == JoinKind::Right => {
                self.add_operator(plan, kind, right, left)
            }
            Some(kind) => self.add_operator(plan, kind, left, right),
        }
        Ok(left | right)
    }

    fn add_relation(&mut self, plan: &Plan, ids: &Identities) -> Result<RelSet> {
        if self.relations.len() == limits::RELATIONS_PER_BLOCK {
            let limit = limits::RELATIONS_PER_BLOCK;
            return Err(Error::limit(format!(
                "this joins more than {limit} relations, the limit for one join block"
            )));
        }
        let set = RelSet::single(self.relations.len());
        for column in plan.output().iter() {
            self.owners[column.0 as usize] = set;
        }
        let name = name_of(plan, ids);
        let (mut alias, mut copies) = (name.clone(), 1);
        while self.relations.iter().any(|r| same_name(&r.alias, &alias)) {
            copies += 1;
            alias = format!("{name}_{copies}").into();
        }
        self.relations.push(Relation {
            alias,
            plan: plan.clone(),
        });
        Ok(set)
    }

    fn add_operator(&mut self, plan: &'a Plan, kind: EdgeKind, left: RelSet, right: RelSet) {
        let conditions = plan.op.predicates();
        let mut reads = RelSet::EMPTY;
        for condition in conditions {
            reads |= self.reads(&condition.expr);
        }
        let rejects = |relation: &usize| {
            let columns = self.relations[*relation].plan.output();
            conditions.iter().any(|p| rejects_null(&p.expr, columns))
        };
        let rejects_nulls = reads.iter().filter(rejects).collect();
        self.query.operators.push(Operator {
            kind,
            left,
            right,
            reads,
            rejects_nulls,
            is_deduplicable: !distinct_keys(plan, self.settings).is_empty(),
        });
        self.operators.push(plan);
    }

    fn reads(&self, expr: &Expr) -> RelSet {
        let mut set = RelSet::EMPTY;
        expr.for_each_column(&mut |column| set |= self.owners[column.0 as usize]);
        set
    }

    fn conjunct(&self, expr: &Expr, below: RelSet) -> Conjunct {
        let sides = expr
            .as_comparison()
            .map(|(_, left, right)| (self.reads(left), self.reads(right)));
        let reads = sides.map_or_else(|| self.reads(expr), |(left, right)| left | right);
        let shape = match sides {
            Some((a, b)) if !a.is_empty() && !b.is_empty() && !a.intersects(b) => {
                Shape::Sides(a, b)
            }
            _ if reads.len() > 1 && !self.settings.comparisons_only => Shape::Opaque,
            _ => Shape::Filter,
        };
        let scope = self.query.scope_of(below);
        // A conjunct that reads no column stays where it was written.
        Conjunct {
            reads: if reads.is_empty() { below } else { reads },
            shape,
            scope,
        }
    }

    /// Puts a predicate on its one relation, or else makes it a conjunct of the block.
    fn place(
        &mut self,
        predicate: &Predicate,
        holder: &Plan,
        below: RelSet,
        cx: &mut Context,
    ) -> Option<BlockPredicate> {
        let mut conjunct = self.conjunct(&predicate.expr, below);
        let reads = conjunct.reads;
        let is_key = matches!(conjunct.shape, Shape::Sides(..))
            && predicate.expr.kind == ExprKind::Compare(Comparison::Equal);
        // Lower down, `10 / x > 1` would meet rows that the joins remove.
        let held = holder.as_join().is_none() && !is_key && cx.may_fail(&predicate.expr);
        if held {
            (conjunct.reads, conjunct.shape) = (below, Shape::Filter);
        }
        if conjunct.reads.is_single() && reads.is_subset(self.query.exposed(conjunct.scope)) {
            let relation = &mut self.relations[reads.lowest()];
            relation.plan = filtered(&relation.plan, predicate, cx);
            return None;
        }
        self.query.conjuncts.push(conjunct);
        Some(BlockPredicate {
            predicate: predicate.clone(),
            reads,
            needs: reads,
            class: None,
            held,
        })
    }

    fn finish(mut self, root: &Plan, cx: &mut Context) -> JoinBlock {
        self.query.relations = self.relations.len();
        let mut predicates = Vec::with_capacity(self.holders.len());
        for (holder, below) in std::mem::take(&mut self.holders) {
            for predicate in holder.op.predicates() {
                predicates.extend(self.place(predicate, holder, below, cx));
            }
        }
        let classes = classes::find(&mut predicates, &self.query, &self.owners);
        let mut implied = Vec::new();
        if self.settings.transitive_edges {
            implied = classes::add_implied(&classes, &predicates, &mut self.query);
        }
        let graph = self.query.graph();
        for (index, predicate) in predicates.iter_mut().enumerate() {
            predicate.needs = graph.needs(index);
        }
        let mut operators = Vec::new();
        for edge in graph.edges() {
            if let Origin::Operator(index) = edge.origin {
                let operator = &self.query.operators[index];
                operators.push(BlockOperator {
                    kind: operator.kind,
                    left: operator.left,
                    right: operator.right,
                    needs: edge.relations(),
                    node: self.operators[index].clone(),
                    distinct_keys: distinct_keys(self.operators[index], self.settings),
                });
            }
        }
        JoinBlock {
            root: root.clone(),
            relations: self.relations,
            predicates,
            classes,
            operators,
            implied,
            query: self.query,
            graph,
            joins: self.joins,
            clauses: Default::default(),
        }
    }
}

/// A filter on one relation that pushdown has not placed: the relation's size depends on it.
fn filtered(plan: &Plan, predicate: &Predicate, cx: &mut Context) -> Plan {
    let added = vec![predicate.clone()];
    match &plan.op {
        Op::Filter(others) => plan.with_op(Op::Filter([&others[..], &added].concat())),
        _ => cx.filter(added, plan.clone()),
    }
}

/// What the query calls a relation: a table's or subquery's alias, or else the first table inside it.
fn name_of(plan: &Plan, ids: &Identities) -> Name {
    match &plan.op {
        Op::Scan(scan) => scan.alias.clone(),
        Op::BufferScan(scan) => scan.alias.clone(),
        Op::Filter(_) | Op::Join(_) => name_of(plan.input(), ids),
        _ => {
            let columns = plan.output().iter();
            let qualifier = columns.filter_map(|id| ids[id].qualifier.clone()).last();
            match (qualifier, plan.inputs.last()) {
                (Some(qualifier), _) => qualifier,
                (None, Some(input)) => name_of(input, ids),
                (None, None) => plan.op_name().to_lowercase().into(),
            }
        }
    }
}
