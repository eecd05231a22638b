//! A table's scans as EXPLAIN shows them.

use plan::Expr;
use plan::physical::{Node, Operator};
use search::{Bill, Path};

use super::bitmap::Bitmap;
use super::table::{Condition, Table};
use crate::cost::postgres::describe::add_conditions;
use crate::cost::postgres::prices::{Prices, whole_rows};
use crate::properties::implication::implies;

impl Table {
    pub fn describe(&self, prices: &Prices, path: &Path, mut node: Node) -> Node {
        node.table = Some(self.scan.table.clone());
        node.alias = Some(self.scan.alias.clone());
        node.columns = self.columns();
        let mut filters: Vec<&Condition> = self.conditions(path.parameters).collect();
        match path.operator {
            Operator::SeqScan => {}
            Operator::BitmapHeapScan => {
                let bitmap = self.bitmap_of(prices, path);
                let rechecked = self.rechecked(&bitmap);
                filters.retain(|it| !implies(&rechecked, &it.expr));
                let inputs = match &bitmap {
                    Bitmap::And(inputs) => &inputs[..],
                    bitmap => std::slice::from_ref(bitmap),
                };
                for input in inputs {
                    if let Bitmap::Search(number) = input {
                        let search = &self.searches[*number];
                        filters.retain(|it| !search.settles(&self.indexes[search.index], it));
                    }
                }
                add_conditions(&mut node, "Recheck Cond", rechecked);
                node.children.push(self.describe_bitmap(prices, &bitmap));
            }
            _ => {
                let search = &self.searches[path.choice as usize];
                let index = &self.indexes[search.index];
                filters.retain(|it| !search.settles(index, it));
                node.index = Some(index.definition.name.clone());
                add_conditions(&mut node, "Index Cond", search.tests().cloned());
            }
        }
        // The cheaper tests go first.
        filters.sort_by(|a, b| prices.per_row(a.work).total_cmp(&prices.per_row(b.work)));
        add_conditions(
            &mut node,
            "Filter",
            filters.iter().map(|it| it.expr.clone()),
        );
        node
    }

    /// The conditions that hold of every row that a bitmap marks exactly.
    fn rechecked(&self, bitmap: &Bitmap) -> Vec<Expr> {
        let each = bitmap.inputs().iter().map(|input| self.rechecked(input));
        match bitmap {
            Bitmap::And(_) => each.flatten().collect(),
            Bitmap::Or(_) => vec![Expr::or(each.map(Expr::and))],
            Bitmap::Search(number) => {
                let search = &self.searches[*number];
                let exact = search.matches.iter().filter(|it| !it.narrowing.is_lossy);
                let mut conditions: Vec<Expr> = exact.map(|it| it.condition.expr.clone()).collect();
                for part in &self.indexes[search.index].predicate {
                    if !implies(&conditions, part) {
                        conditions.push(part.clone());
                    }
                }
                conditions
            }
        }
    }

    fn describe_bitmap(&self, prices: &Prices, bitmap: &Bitmap) -> Node {
        let price = |bill: &mut Bill| match bitmap {
            Bitmap::Search(number) => self.price_search(prices, &self.searches[*number], bill),
            _ => bitmap.price(self, prices, bill),
        };
        let mut node = Node {
            cost: Bill::sum(price),
            terms: Bill::itemize(price),
            rows: whole_rows(bitmap.selectivity(self) * self.heap.rows),
            children: bitmap
                .inputs()
                .iter()
                .map(|input| self.describe_bitmap(prices, input))
                .collect(),
            ..Node::default()
        };
        (node.operator, node.cost.startup) = match bitmap {
            Bitmap::And(_) => (Operator::BitmapAnd, node.cost.total),
            Bitmap::Or(_) => (Operator::BitmapOr, node.cost.total),
            Bitmap::Search(number) => {
                let search = &self.searches[*number];
                node.index = Some(self.indexes[search.index].definition.name.clone());
                node.columns = self.columns();
                add_conditions(&mut node, "Index Cond", search.tests().cloned());
                (Operator::BitmapIndexScan, 0.0)
            }
        };
        node
    }
}
