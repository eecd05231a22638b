//! The scans that are offered for a table.

use plan::physical::{Direction, Operator};
use search::{Bill, Order, OrderKey, Path, RelSet};

use super::bitmap::Bitmap;
use super::searches::Search;
use super::table::{Origin, Table};
use super::workers_for;
use crate::cost::postgres::prices::Prices;

impl Table {
    /// Every scan that is worth pricing, priced. `useful` cuts an order down to what is of any use.
    pub fn for_each_path(
        &self,
        prices: &Prices,
        useful: &dyn Fn(Order) -> Order,
        blank: Path,
        visit: &mut dyn FnMut(Path),
    ) {
        // Each comes whole, and also shared among workers if it reads enough.
        let mut offer = |path: Path, heap_pages: Option<f64>, index_pages: Option<f64>| {
            let priced = |path| Bill::priced(path, |path, bill| self.price(prices, path, bill));
            visit(priced(path));
            let workers = workers_for(prices, heap_pages, index_pages, self.is_partition());
            if workers > 0 && path.parameters.is_empty() && !path.needs_leader {
                visit(priced(Path {
                    workers,
                    is_parallel: true,
                    ..path
                }));
            }
        };
        let sequential = Path {
            operator: Operator::SeqScan,
            ..blank
        };
        offer(sequential, Some(self.heap.pages), None);

        let mut can_mark = vec![false; self.searches.len()];
        for (number, search) in self
            .searches
            .iter()
            .enumerate()
            .filter(|(_, it)| !it.is_branch)
        {
            for path in self.index_scans(prices, useful, blank, number) {
                let is_index_only = matches!(path.operator, Operator::IndexOnlyScan(_));
                let heap_pages =
                    (!is_index_only).then(|| self.fetches(prices, search, false).scattered);
                offer(path, heap_pages, Some(search.extent.leaves));
                // An index that is read whole for its order is of no use to a bitmap.
                can_mark[number] |= path.order.is_empty() || search.extent.selectivity < 1.0;
            }
        }

        let is_candidate = |&at: &usize| match self.bitmaps[at] {
            Bitmap::Search(number) => can_mark[number] || self.searches[number].is_branch,
            _ => true,
        };
        let candidates: Vec<usize> = (0..self.bitmaps.len()).filter(is_candidate).collect();
        let outer_of = |at: usize| self.bitmaps[at].outer(self);
        let mut loops = vec![RelSet::EMPTY];
        for outer in candidates.iter().map(|&at| outer_of(at)) {
            if !loops.contains(&outer) {
                loops.push(outer);
            }
        }
        for outer in loops {
            let mut usable = candidates.clone();
            usable.retain(|&at| outer_of(at).is_subset(outer));
            usable.sort_by_key(|&at| outer_of(at).is_empty());
            let bitmaps: Vec<&Bitmap> = usable.iter().map(|&at| &self.bitmaps[at]).collect();
            let Some(chosen) = self.best_and(prices, &bitmaps) else {
                continue;
            };
            let mut path = Path {
                operator: Operator::BitmapHeapScan,
                choice: chosen.iter().map(|&at| usable[at]).collect::<RelSet>().0,
                ..blank
            };
            let bitmap = self.bitmap_of(prices, &path);
            path.parameters = bitmap.outer(self);
            if path.parameters.is_empty() == outer.is_empty() {
                offer(path, Some(self.marked(prices, &bitmap).0), None);
            }
        }
    }

    /// A search read forwards, if it narrows the index, gives a useful order or spares the table, and backwards
    /// if that order is useful.
    fn index_scans(
        &self,
        prices: &Prices,
        useful: &dyn Fn(Order) -> Order,
        blank: Path,
        number: usize,
    ) -> impl Iterator<Item = Path> + use<> {
        let search: &Search = &self.searches[number];
        let index = &self.indexes[search.index];
        let is_index_only = index.covers && prices.settings.enable_indexonlyscan;
        let path = |direction, order: Order| Path {
            operator: match is_index_only {
                true => Operator::IndexOnlyScan(direction),
                false => Operator::IndexScan(direction),
            },
            index: Some(search.index as u16),
            choice: number as u64,
            order: useful(order),
            parameters: search.outer,
            ..blank
        };
        let forward = path(Direction::Forward, index.order);
        let backward = path(
            Direction::Backward,
            index.order.keys().map(OrderKey::reversed).collect(),
        );
        let narrows = !search.matches.is_empty() || !index.predicate.is_empty();
        let is_useful = narrows || is_index_only || !forward.order.is_empty();
        let scans = [
            is_useful.then_some(forward),
            (!backward.order.is_empty()).then_some(backward),
        ];
        scans.into_iter().flatten()
    }

    pub fn is_looked_up(&self, path: &Path) -> bool {
        let number = match path.operator {
            Operator::IndexScan(_) | Operator::IndexOnlyScan(_) => path.choice as usize,
            Operator::BitmapHeapScan if path.choice.is_power_of_two() => {
                match self.bitmaps.get(path.choice.trailing_zeros() as usize) {
                    Some(&Bitmap::Search(number)) => number,
                    _ => return false,
                }
            }
            _ => return false,
        };
        let search = &self.searches[number];
        let mut taken = self
            .conditions(path.parameters)
            .filter(|it| matches!(it.origin, Origin::Clause(..)));
        !path.parameters.is_empty()
            && taken.all(|it| search.settles(&self.indexes[search.index], it))
    }
}
