//! States a join block in the search's terms: pages, index shapes, join keys and numbered orders.

use plan::{ColumnId, Comparison, Expr, Index, NodeId, Predicate};
use search::ordered::{IndexShape, JoinKey, Method, Order, PageModel, Storage};
use search::{JoinTree, RelSet};

use super::storage::{index_statistics, pages_for, table_pages};
use super::{Choice, Choices};
use crate::Environment;
use crate::estimate::PlanEstimator;
use crate::fork::JoinBlock;
use crate::indexes::{scan_under, usable};
use crate::properties::order::RequiredOrder;

/// What a block's orders and indexes stand for. It depends on no statistic.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    /// The columns of each order. They are equal in any set that holds more than one of them.
    pub orders: Vec<Vec<ColumnId>>,
    /// For each relation, the indexes that can narrow its scan, deliver an order, or serve a join.
    pub indexes: Vec<Vec<Index>>,
    keys: Vec<JoinKey>,
    goal: Option<Order>,
}

impl Layout {
    /// `wanted` is the order required by the block's reader.
    pub fn new(block: &JoinBlock, wanted: RequiredOrder, env: Environment) -> Layout {
        let mut layout = Layout::default();
        // Two columns of one relation are not equal until they have been joined, so they cannot share an order.
        let shares_order = |class: usize| {
            block.classes[class].members.len() == block.classes[class].relations.len()
        };
        for (_, class) in block
            .classes
            .iter()
            .enumerate()
            .filter(|(index, _)| shares_order(*index))
        {
            layout.keys.push(JoinKey::Class {
                relations: class.relations,
                order: layout.orders.len() as Order,
            });
            layout
                .orders
                .push(class.members.iter().map(|member| member.column).collect());
        }
        for conjunct in block
            .predicates
            .iter()
            .filter(|conjunct| !conjunct.held && !conjunct.class.is_some_and(shares_order))
        {
            layout.add_equality(block, &conjunct.predicate, conjunct.needs, None);
        }
        for (index, operator) in block.operators.iter().enumerate() {
            for condition in operator.node.op.predicates() {
                layout.add_equality(block, condition, operator.needs, Some(index));
            }
        }
        layout.goal = match wanted {
            RequiredOrder::Any => None,
            RequiredOrder::Ascending(column) => Some(layout.order_of(column)),
            RequiredOrder::NeedsSort => Some(layout.add_order(Vec::new())),
        };
        let indexes = block.relations.iter().map(|relation| {
            let Some((_, scan)) = scan_under(&relation.plan) else {
                return Vec::new();
            };
            let mut indexes = usable(&scan.table, env.settings);
            indexes.retain(|index| scan.columns_at(&index.columns).next().is_some());
            indexes
        });
        Layout {
            indexes: indexes.collect(),
            ..layout
        }
    }

    fn add_order(&mut self, columns: Vec<ColumnId>) -> Order {
        self.orders.push(columns);
        self.orders.len() as Order - 1
    }

    fn find_order(&self, column: ColumnId) -> Option<Order> {
        self.orders
            .iter()
            .position(|columns| columns.contains(&column))
            .map(|order| order as Order)
    }

    fn order_of(&mut self, column: ColumnId) -> Order {
        self.find_order(column)
            .unwrap_or_else(|| self.add_order(vec![column]))
    }

    fn add_equality(
        &mut self,
        block: &JoinBlock,
        predicate: &Predicate,
        needs: RelSet,
        operator: Option<usize>,
    ) {
        let Some((Comparison::Equal, left, right)) = predicate.expr.as_comparison() else {
            return;
        };
        let reads = |expr: &Expr| {
            expr.columns()
                .iter()
                .filter_map(|column| block.relation_of(column))
                .collect::<RelSet>()
        };
        let (a, b) = (reads(left), reads(right));
        if !a.is_empty() && !b.is_empty() && !a.intersects(b) {
            let sides = [(a, left), (b, right)]
                .map(|(set, expr)| (set, expr.as_column().map(|column| self.order_of(column))));
            self.keys.push(JoinKey::Equality {
                needs,
                sides,
                operator,
            });
        }
    }

    /// The block's sizes under the statistics and settings of `env`, which `estimator` must share.
    pub fn model(
        &self,
        block: &JoinBlock,
        env: Environment,
        estimator: &PlanEstimator,
    ) -> PageModel {
        let storage = |(relation, indexes): (&crate::fork::Relation, &Vec<Index>)| match scan_under(
            &relation.plan,
        ) {
            Some((leaf, scan)) => {
                let rows = estimator.rows(leaf);
                let mut filters = Vec::new();
                relation
                    .plan
                    .walk(&mut |node| filters.extend(node.op.predicates().iter().cloned()));
                let shape = |index: &Index| {
                    let (height, leaves, clustered) =
                        index_statistics(&scan.table, index, rows, env.statistics);
                    let bounds = scan
                        .bounds(index, &filters)
                        .into_iter()
                        .map(|(_, bound)| bound.expr.clone());
                    let bounds: Vec<Expr> = bounds.collect();
                    let range = if bounds.is_empty() {
                        1.0
                    } else {
                        estimator.selectivity(leaf, &Expr::and(bounds))
                    };
                    let column = scan.columns_at(&index.columns).next();
                    let key = column.map(|column| {
                        Expr::column(column, scan.table.columns[index.columns[0]].ty)
                    });
                    let one_value = 1.0 / estimator.distinct(leaf, key.as_slice()).max(1.0);
                    let order = column.and_then(|column| self.find_order(column));
                    IndexShape {
                        height,
                        leaves,
                        clustered,
                        order,
                        range,
                        one_value,
                    }
                };
                let pages = table_pages(&scan.table, rows, env.statistics);
                Storage {
                    rows,
                    pages,
                    indexes: indexes.iter().map(shape).collect(),
                }
            }
            // A subquery is costed as if its result were a table.
            None => {
                let rows = estimator.rows(&relation.plan);
                let types = relation
                    .plan
                    .output()
                    .iter()
                    .map(|_| plan::DataType::BigInt);
                Storage {
                    rows,
                    pages: pages_for(rows, types),
                    indexes: Vec::new(),
                }
            }
        };
        let settings = &env.settings.pages;
        PageModel {
            relations: block
                .relations
                .iter()
                .zip(&self.indexes)
                .map(storage)
                .collect(),
            keys: self.keys.clone(),
            goal: self.goal,
            buffer_pages: settings.buffer_pages.0,
            methods: settings.methods,
            interesting_orders: settings.interesting_orders,
            descend_index: settings.descend_index,
            materialize_inner: settings.materialize_inner,
            merge_last_pass: settings.merge_last_pass,
        }
    }

    /// Notes the methods of `tree`, whose joins became `nodes`.
    pub(crate) fn choose(
        &self,
        block: &JoinBlock,
        tree: &JoinTree,
        nodes: &[(RelSet, NodeId)],
        choices: &mut Choices,
    ) {
        let index = |set: RelSet, at: u32| self.indexes[set.lowest()][at as usize].clone();
        for node in tree.nodes() {
            let join = nodes
                .iter()
                .find(|(set, _)| *set == node.set)
                .map(|(_, id)| *id);
            let scan =
                || scan_under(&block.relations[node.set.lowest()].plan).map(|(leaf, _)| leaf.id);
            let choice = match (node.method, node.inputs.as_deref()) {
                (Some(Method::IndexScan(at)), _) => Choice::IndexScan(index(node.set, at)),
                (Some(Method::IndexLoop(at)), Some((_, inner))) => {
                    Choice::IndexJoin(index(inner.set, at))
                }
                (Some(Method::PageLoop | Method::BlockLoop), _) => Choice::NestedLoop,
                (Some(Method::Merge { orders, .. }), _) => {
                    Choice::Merge(orders.map(|order| self.orders[order as usize].clone()))
                }
                _ => continue,
            };
            choices.extend(join.or_else(scan).map(|id| (id, choice)));
        }
    }
}
