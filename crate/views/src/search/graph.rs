//! A block's hypergraph and join trees, in the query's own words.

use indexmap::map::{Entry, IndexMap};
use optimizer::fork::{ClassMember, EdgeSource, JoinBlock};
use optimizer::join_order::{SearchedBlock, describe_edge, join_symbol};
use plan::{Comparison, Expr, Identities, Name, Op, Plan, Predicate, TextRange};
use search::{Edge, EdgeKind, JoinTree, Origin, RelSet, completes};

use super::path_text::method_name;
use super::{EdgeOrigin, EdgeView, GraphView, JoinNode, RelationView};
use crate::plan_tree::PlanDetail;

/// A block, with what it takes to name its parts.
#[derive(Clone, Copy)]
pub struct Namer<'a> {
    pub searched: &'a SearchedBlock,
    pub block: &'a JoinBlock,
    pub ids: &'a Identities,
    pub query: &'a str,
}

pub fn positions(set: RelSet) -> Vec<usize> {
    set.iter().collect()
}

pub(crate) fn aliases(block: &JoinBlock, set: RelSet) -> Vec<Name> {
    block.aliases(set).cloned().collect()
}

impl EdgeView {
    pub(crate) fn sides(&self) -> (RelSet, RelSet) {
        (
            self.left.iter().copied().collect(),
            self.right.iter().copied().collect(),
        )
    }
}

/// The filters on top of a relation, and what they filter.
fn unfiltered(mut plan: &Plan) -> (Vec<&Predicate>, &Plan) {
    let mut filters = Vec::new();
    while let Op::Filter(predicates) = &plan.op {
        filters.extend(predicates);
        plan = plan.input();
    }
    (filters, plan)
}

impl Namer<'_> {
    fn detail(self, predicate: &Predicate) -> PlanDetail {
        PlanDetail::of(predicate, self.ids, self.query)
    }

    fn equality(self, a: ClassMember, b: ClassMember) -> Expr {
        let [a, b] = [a, b].map(|member| self.ids.reference(member.column));
        Expr::compare(Comparison::Equal, a, b)
    }

    fn implied(self, a: ClassMember, b: ClassMember) -> PlanDetail {
        PlanDetail::unwritten(&self.equality(a, b), self.ids)
    }

    fn filters(self, relation: usize) -> Vec<PlanDetail> {
        let (filters, _) = unfiltered(&self.block.relations[relation].plan);
        filters
            .into_iter()
            .map(|filter| self.detail(filter))
            .collect()
    }

    pub fn graph(self, number: usize, rows: &dyn Fn(usize) -> f64) -> GraphView {
        let block = self.block;
        let mut relations = Vec::new();
        for (index, relation) in block.relations.iter().enumerate() {
            let (_, source) = unfiltered(&relation.plan);
            relations.push(RelationView {
                alias: relation.alias.clone(),
                table: match &source.op {
                    Op::Scan(scan) => Some(scan.table.name.clone()),
                    _ => None,
                },
                rows: rows(index),
                filters: self.filters(index),
                node: relation.plan.id,
                range: TextRange::of(source.span, self.query),
            });
        }
        let mut residual = Vec::new();
        for (index, conjunct) in block.predicates.iter().enumerate() {
            let is_its_edge = |edge: &Edge| edge.origin == Origin::Conjunct(index);
            if !block.graph.edges().iter().any(is_its_edge) {
                residual.push(self.detail(&conjunct.predicate));
            }
        }
        GraphView {
            block: number,
            root: block.root.id,
            relations,
            edges: self.edges(),
            residual,
        }
    }

    /// Written edges first. Those between the same sets are drawn as one.
    fn edges(self) -> Vec<EdgeView> {
        let edges = self.block.graph.edges();
        let mut views: Vec<(&Edge, EdgeView)> =
            edges.iter().map(|edge| (edge, self.edge(edge))).collect();
        views.sort_by_key(|(_, view)| view.origin);
        let mut merged = IndexMap::<_, (&Edge, EdgeView)>::new();
        for (edge, view) in views {
            let ends = (edge.left.min(edge.right), edge.left.max(edge.right));
            match merged.entry((ends, edge.kind == EdgeKind::Inner)) {
                Entry::Occupied(first) => first.into_mut().1.conditions.extend(view.conditions),
                Entry::Vacant(place) => drop(place.insert((edge, view))),
            }
        }
        let labelled = |(edge, view): (&Edge, EdgeView)| EdgeView {
            label: self.label(edge, (edge.left, edge.right), view.conditions.len()),
            mirrored: self.label(edge, (edge.right, edge.left), view.conditions.len()),
            ..view
        };
        merged.into_values().map(labelled).collect()
    }

    /// It reads in the order of the two ends, which thereby say whose each column is.
    fn label(self, edge: &Edge, (first, second): (RelSet, RelSet), conditions: usize) -> String {
        let (symbol, condition) = match self.block.source(edge.origin) {
            EdgeSource::Predicate(written) => ("", Some(written.predicate.expr.clone())),
            EdgeSource::Implied(a, b) => ("", Some(self.equality(a, b))),
            EdgeSource::Operator(operator) => {
                let written = operator.node.op.predicates().first();
                let symbol = join_symbol(self.block, first, second);
                (symbol, written.map(|predicate| predicate.expr.clone()))
            }
            EdgeSource::Cross => ("×", None),
        };
        let words =
            |condition| PlanDetail::unwritten(&self.led_by(first, condition), self.ids).short;
        titled(symbol, condition.map(words).as_deref(), conditions)
    }

    /// A comparison, turned round if only its right side reads these relations.
    fn led_by(self, relations: RelSet, condition: Expr) -> Expr {
        let reads_them = |side: &Expr| {
            let mut plans = relations.iter().map(|at| &self.block.relations[at].plan);
            plans.any(|plan| plan.output().intersects(&side.columns()))
        };
        match condition.as_comparison() {
            Some((comparison, left, right)) if reads_them(right) && !reads_them(left) => {
                Expr::compare(comparison.flipped(), right.clone(), left.clone())
            }
            _ => condition,
        }
    }

    fn edge(self, edge: &Edge) -> EdgeView {
        let mut view = EdgeView {
            left: positions(edge.left),
            right: positions(edge.right),
            kind: edge.kind,
            origin: EdgeOrigin::Written,
            label: String::new(),
            mirrored: String::new(),
            conditions: Vec::new(),
            reason: self.reason(edge),
        };
        match self.block.source(edge.origin) {
            EdgeSource::Predicate(written) => view.conditions.push(self.detail(&written.predicate)),
            EdgeSource::Implied(a, b) => {
                view.origin = EdgeOrigin::Implied;
                view.conditions.push(self.implied(a, b));
            }
            EdgeSource::Operator(operator) => {
                for condition in operator.node.op.predicates() {
                    view.conditions.push(self.detail(condition));
                }
            }
            EdgeSource::Cross => view.origin = EdgeOrigin::Cross,
        }
        view
    }

    fn reason(self, edge: &Edge) -> Option<String> {
        let block = self.block;
        let (left, right) = (block.list(edge.left), block.list(edge.right));
        let mut sentences = Vec::new();
        match block.source(edge.origin) {
            EdgeSource::Predicate(written) if written.reads.len() > 2 => {
                let reads = written.reads.len();
                sentences.push(format!("It reads {reads} tables, so it joins only when one side has {left} and the other {right}."));
            }
            EdgeSource::Predicate(_) => {}
            EdgeSource::Implied(..) => {
                sentences.push("Other equalities make these two columns equal.".into())
            }
            EdgeSource::Operator(operator) => {
                let kind = operator
                    .node
                    .as_join()
                    .map_or("outer", |join| join.kind.name());
                sentences.push(format!(
                    "This {kind} join needs {left} on one side and {right} on the other."
                ));
            }
            EdgeSource::Cross if block.query.cross_products => {
                sentences.push("Cross products are allowed.".into())
            }
            EdgeSource::Cross => {
                sentences.push("No condition connects these, so a cross product must.".into())
            }
        }
        for rule in &edge.widened_by {
            let (lower, needed) = (describe_edge(block, rule.protects), block.list(rule.then));
            sentences.push(format!(
                "Going before {lower} would change the result, so it waits for {needed}."
            ));
        }
        for rule in &edge.rules {
            let (when, then) = (block.list(rule.when), block.list(rule.then));
            let lower = describe_edge(block, rule.protects);
            sentences.push(format!(
                "If its inputs hold {when} they must hold {then}, to keep {lower} intact."
            ));
        }
        if sentences.is_empty() {
            None
        } else {
            Some(sentences.join(" "))
        }
    }

    /// What the join of two sets tests.
    pub fn conditions(self, left: RelSet, right: RelSet) -> Vec<PlanDetail> {
        let block = self.block;
        let operators = block
            .operators
            .iter()
            .filter(|operator| completes(operator.needs, left, right));
        let due = block
            .predicates
            .iter()
            .filter(|predicate| completes(predicate.needs, left, right));
        let written = operators
            .flat_map(|operator| operator.node.op.predicates())
            .chain(due.map(|due| &due.predicate));
        let implied = block
            .implied_between(left, right)
            .map(|(_, a, b)| self.implied(a, b));
        written
            .map(|predicate| self.detail(predicate))
            .chain(implied)
            .collect()
    }

    pub fn tree(self, tree: &JoinTree) -> JoinNode {
        let (title, short, details, children) = match tree.inputs.as_deref() {
            Some((left, right)) => {
                let symbol = join_symbol(self.block, left.set, right.set);
                let conditions = self.conditions(left.set, right.set);
                let first = conditions.first().map(|first| &*first.short);
                (
                    titled(symbol, first, conditions.len()),
                    symbol.into(),
                    conditions,
                    vec![self.tree(left), self.tree(right)],
                )
            }
            None => {
                let alias = self.block.list(tree.set);
                (
                    alias.clone(),
                    alias,
                    self.filters(tree.set.lowest()),
                    Vec::new(),
                )
            }
        };
        let title = match tree.path {
            Some(path) => format!("{}: {title}", method_name(self.searched, &path)),
            None => title,
        };
        let (relations, set) = (positions(tree.set), aliases(self.block, tree.set));
        let id = format!("set-{:x}", tree.set.0);
        JoinNode {
            id,
            relations,
            set,
            title,
            short,
            details,
            rows: tree.rows,
            cost: tree.cost,
            children,
        }
    }
}

/// A symbol, the first of some conditions, and how many more there are.
fn titled(symbol: &str, first: Option<&str>, conditions: usize) -> String {
    let title = match first {
        None => symbol.into(),
        Some(only) if conditions == 1 => format!("{symbol} {only}"),
        Some(first) => format!("{symbol} {first} & {} more", conditions - 1),
    };
    title.trim_start().into()
}
