//! What keeps an index from narrowing a scan, and which keys would narrow it.

use plan::{
    ColumnSet, Comparison, Expr, ExprKind, IndexDefinition, IndexKey, IndexKind, KeyServes, Name,
    Op, Scan, SortKey,
};

use super::conditions::narrowing;
use crate::estimate::Shape;
use crate::join_order::SearchedBlock;
use crate::physical::filters_over;
use crate::properties::casts::is_same;
use crate::properties::implication::implies;
use crate::rewrite::expression_rewriter::normalized;

/// A table in a query, with all that the query asks of it. Expressions are in terms of the query's columns.
#[derive(Clone)]
pub struct TableUse {
    pub scan: Scan,
    own: ColumnSet,
    filters: Vec<Expr>,
    /// The conditions that its scan could take from a loop over other relations.
    joins: Vec<Expr>,
    /// The query's ORDER BY, if that reads only this table.
    pub order: Vec<SortKey>,
}

/// Why no condition narrows the first key of an index.
#[derive(Clone, Debug, PartialEq)]
pub enum Obstacle {
    /// The index's method, or what else about it we cannot follow.
    NotModelled(Name),
    /// The index is partial, and the query does not prove this part of its WHERE.
    Unproved(Expr),
    /// The condition tests this other expression of the key's column.
    OtherOperand(Expr, Expr),
    Negation(Expr),
    OpenPattern(Expr),
    IgnoresCase(Expr),
    /// The index does not order text by its bytes.
    Collation(Expr),
    /// The key has an order of its own, by a class or a COLLATE.
    OtherOrder(Expr),
    /// Both of the condition's sides read this table.
    OwnColumns(Expr),
    /// Only some branches of an OR test the key.
    Branches(Expr),
    OtherOperator(Expr),
    /// Nothing tests the first key, though this condition tests a later one.
    LaterKey(Expr),
    Untested,
}

/// An expression by which a B-tree could narrow a scan.
#[derive(Clone, Debug, PartialEq)]
pub struct Searchable {
    pub key: Expr,
    /// To one value at a time, so that a further key is of use.
    pub is_fixed: bool,
    /// Only inside a loop over other relations.
    pub is_join: bool,
    /// Only if it orders text by its bytes.
    pub needs_bytes: bool,
}

impl TableUse {
    /// Each stored table of a block.
    pub fn all_of(searched: &SearchedBlock) -> Vec<TableUse> {
        let (block, mut uses) = (&searched.block, Vec::new());
        for (number, relation) in block.relations.iter().enumerate() {
            let (filters, below) = filters_over(&relation.plan);
            let Op::Scan(scan) = &below.op else { continue };
            let own: ColumnSet = scan.columns.iter().map(|&(column, _)| column).collect();
            let joins = block
                .clauses()
                .all
                .iter()
                .filter(|it| it.movable_to.contains(number));
            let mut order = searched.layout.level.order.clone();
            if !order
                .iter()
                .all(|key| key.expr.reads_columns() && key.expr.reads_only(&own))
            {
                order.clear();
            }
            uses.push(TableUse {
                scan: scan.clone(),
                filters: filters.into_iter().map(|filter| filter.expr).collect(),
                joins: joins.map(|clause| clause.expr.clone()).collect(),
                own,
                order,
            });
        }
        uses
    }

    fn conditions(&self) -> impl Iterator<Item = &Expr> {
        self.filters.iter().chain(&self.joins)
    }

    /// An index's expression as the query would write it.
    pub fn in_query(&self, stored: &Expr) -> Expr {
        normalized(&self.scan.in_query(stored))
    }

    /// `None` if a condition can search the index from its first key on.
    pub fn obstacle(&self, index: &IndexDefinition) -> Option<Obstacle> {
        if let IndexKind::Other(kind) = &index.kind {
            return Some(Obstacle::NotModelled(kind.clone()));
        }
        let known: Vec<Expr> = self.conditions().cloned().collect();
        for part in index.predicate.iter().flat_map(Expr::conjuncts) {
            if !implies(&known, &self.in_query(part)) {
                return Some(Obstacle::Unproved(part.clone()));
            }
        }
        let in_query = |key: &IndexKey| IndexKey {
            expr: self.in_query(&key.expr),
            ..key.clone()
        };
        let keys: Vec<IndexKey> = index.keys.iter().map(in_query).collect();
        let served = |key| {
            self.conditions()
                .find(|it| narrowing(key, it, &self.own).is_some())
        };
        let (first, later) = keys.split_first()?;
        if served(first).is_some() {
            return None;
        }
        let columns = first.expr.columns();
        Some(
            match self
                .conditions()
                .find(|it| it.columns().intersects(&columns))
            {
                Some(condition) => self.mismatch(first, condition),
                None => later
                    .iter()
                    .find_map(served)
                    .cloned()
                    .map_or(Obstacle::Untested, Obstacle::LaterKey),
            },
        )
    }

    /// `condition` reads a column of `key`, and yet cannot search it.
    fn mismatch(&self, key: &IndexKey, condition: &Expr) -> Obstacle {
        let (columns, whole) = (key.expr.columns(), condition.clone());
        let reads_key = |expr: &&Expr| expr.columns().intersects(&columns);
        match condition.parts() {
            (ExprKind::Not, _) => return Obstacle::Negation(whole),
            (ExprKind::Or, _) => return Obstacle::Branches(whole),
            _ => {}
        }
        let mut own = condition
            .args
            .iter()
            .filter(|it| it.columns().intersects(&self.own));
        let Some(operand) = condition.args.iter().find(reads_key) else {
            return Obstacle::OtherOperand(whole.clone(), whole);
        };
        match Shape::of(condition) {
            _ if own.nth(1).is_some() => Obstacle::OwnColumns(whole),
            Shape::Other if condition.as_unknown_list().is_none() => Obstacle::OtherOperator(whole),
            _ if !is_same(operand, &key.expr) => Obstacle::OtherOperand(whole, operand.clone()),
            Shape::Like(_, pattern) if pattern.text.starts_with(['%', '_']) => {
                Obstacle::OpenPattern(whole)
            }
            Shape::Like(_, pattern) if pattern.ignores_case => Obstacle::IgnoresCase(whole),
            Shape::Like(..) => Obstacle::Collation(whole),
            Shape::Compare(_, comparison, _) | Shape::Columns(_, comparison, _) => match comparison
            {
                Comparison::NotEqual | Comparison::Distinct => Obstacle::Negation(whole),
                _ if key.serves != KeyServes::All => Obstacle::OtherOrder(whole),
                _ => Obstacle::OtherOperator(whole),
            },
            _ => Obstacle::OtherOperator(whole),
        }
    }

    /// Each once, and those of the table's own filters first.
    pub fn searchable(&self) -> Vec<Searchable> {
        let mut found: Vec<Searchable> = Vec::new();
        for (position, condition) in self.conditions().enumerate() {
            let tested = match condition.parts() {
                (ExprKind::Or, [first, ..]) => first,
                _ => condition,
            };
            let is_own = |it: &&Expr| it.reads_columns() && it.reads_only(&self.own);
            let operand = tested.args.iter().find(is_own).unwrap_or(tested);
            let key = IndexKey {
                expr: crate::properties::casts::uncast(operand).clone(),
                descending: false,
                nulls_first: false,
                by_bytes: true,
                serves: KeyServes::All,
            };
            let is_operand = operand != tested || operand.as_column().is_some();
            if let Some(narrowing) = narrowing(&key, condition, &self.own).filter(|_| is_operand)
                && found.iter().all(|it| it.key != key.expr)
            {
                found.push(Searchable {
                    key: key.expr,
                    is_fixed: narrowing.fixes_key,
                    is_join: position >= self.filters.len(),
                    needs_bytes: narrowing.is_lossy && !narrowing.fixes_key,
                });
            }
        }
        found
    }
}
