//! Selinger's model: a plan costs the pages that it reads and writes.
//!
//! This file says which access paths and join methods are offered, `formulas` what each costs, and
//! `storage` how large tables and indexes are.

mod formulas;
mod storage;

use std::rc::Rc;

use plan::JoinMethod;
use plan::physical::{Direction, Operator};
use search::{Bill, Coster, EdgeKind, Input, Join, Offers, Order, Path, RelSet, SortClass};
use smallvec::SmallVec;

use self::formulas::Stream;
use self::storage::Storage;
pub use self::storage::{IndexSize, index_size, table_pages};
use super::{CostModel, Methods, Operation, Subject};
use crate::physical::Layout;
use crate::settings::{PageSettings, SearchSettings};

pub struct PageIo;

impl CostModel for PageIo {
    fn name(&self) -> &'static str {
        "page-io"
    }

    fn methods(&self) -> Methods {
        Methods::ChosenInSearch
    }

    fn coster(&self, subject: &Subject) -> Rc<dyn Coster> {
        let edges = subject.block.graph.edges().iter();
        let hiding = edges.filter(|edge| matches!(edge.kind, EdgeKind::Semi | EdgeKind::Anti));
        Rc::new(Pages {
            relations: subject
                .block
                .all()
                .iter()
                .map(|relation| Storage::of(relation, subject))
                .collect(),
            hidden: hiding.map(|edge| (edge.relations(), edge.right)).collect(),
            layout: subject.layout.clone(),
            settings: subject.env.settings.pages.clone(),
        })
    }

    /// A grouping reads no page. It needs sorted rows, and the search below it has paid for those.
    fn price(&self, _: Operation, _: &SearchSettings, _: &mut Bill) {}

    fn parameters(&self) -> &'static [&'static str] {
        &["cost.bufferPages"]
    }
}

/// One join block in pages.
struct Pages {
    relations: Vec<Storage>,
    /// Each semi or anti join's relations, and those of them whose columns it does not output.
    hidden: Vec<(RelSet, RelSet)>,
    layout: Rc<Layout>,
    settings: PageSettings,
}

impl Coster for Pages {
    fn chooses_methods(&self) -> bool {
        true
    }

    /// In pages. A joined row is as wide as its tables' rows together.
    fn width(&self, set: RelSet) -> f64 {
        let mut visible = set;
        for &(joined, hidden) in &self.hidden {
            if joined.is_subset(set) {
                visible = visible - hidden;
            }
        }
        visible
            .iter()
            .map(|relation| self.relations[relation].width())
            .sum()
    }

    fn scans(&self, relation: &Input, paths: &mut Offers) {
        let mut offer = |path: Path| {
            let cost = Bill::sum(|bill| self.price_scan(relation, &path, bill));
            paths.push(Path { cost, ..path });
        };
        let scan = Path {
            operator: Operator::SeqScan,
            ..Path::scan(relation.set)
        };
        offer(scan);
        for (position, index) in self.relations[relation.set.lowest()]
            .indexes
            .iter()
            .enumerate()
        {
            let order = self.layout.if_interesting(index.order, relation.set);
            offer(Path {
                operator: Operator::IndexScan(Direction::Forward),
                index: Some(position as u16),
                order: Order::by(order),
                ..scan
            });
        }
    }

    fn joins(&self, join: &Join, paths: &mut Offers) {
        let keys = self.layout.keys_of(join);
        let mut offers = Ways {
            pages: self,
            join,
            streams: [self.stream(&join.outer), self.stream(&join.inner)],
            paths,
            has_offered: false,
        };
        let allows = |method| self.settings.methods.allows(method);
        for method in [JoinMethod::BlockLoop, JoinMethod::PageLoop] {
            if allows(method) {
                offers.add_unordered(method);
            }
        }
        if allows(JoinMethod::Index) && join.can_look_up() {
            offers.add_index_loops(&keys);
        }
        if allows(JoinMethod::Merge) {
            offers.add_merges(&keys);
        }
        // Hashing costs the same either way round.
        if allows(JoinMethod::Hash) && !keys.is_empty() && !join.is_mirror {
            offers.add_unordered(JoinMethod::Hash);
        }
        if !offers.has_offered && (keys.is_empty() || !join.is_mirror) {
            offers.add_unordered(JoinMethod::BlockLoop);
        }
    }

    fn price_scan(&self, relation: &Input, path: &Path, bill: &mut Bill) {
        self.scan(relation.set.lowest(), path.index, bill);
    }

    fn price_join(&self, join: &Join, path: &Path, inputs: [&Path; 2], bill: &mut Bill) {
        let streams = [self.stream(&join.outer), self.stream(&join.inner)];
        self.join(path, inputs, &streams, bill);
    }

    fn price_result(&self, result: &Input, path: &Path, bill: &mut Bill) {
        if !path.order.satisfies(Order::by(self.layout.goal)) {
            self.stream(result).sort_result(bill);
        }
    }

    fn size(&self, input: &Input) -> f64 {
        self.stream(input).pages
    }
}

/// The ways to make one join.
struct Ways<'a, 'o> {
    pages: &'a Pages,
    join: &'a Join<'a>,
    streams: [Stream; 2],
    paths: &'a mut Offers<'o>,
    has_offered: bool,
}

impl Ways<'_, '_> {
    /// Prices and offers `path`, which joins `inputs`. Its rows would be in its `order` if it is inner.
    #[inline]
    fn add(&mut self, mut path: Path, inputs: [&Path; 2]) -> Path {
        path.order = Order::by(match self.join.joint.kind {
            EdgeKind::Inner => self
                .pages
                .layout
                .if_interesting(path.order.class(), path.set),
            _ => None,
        });
        path.cost = Bill::sum(|bill| self.pages.join(&path, inputs, &self.streams, bill));
        self.paths.push(path);
        self.has_offered = true;
        path
    }

    /// A method that loses its inputs' order needs only their cheapest plans.
    fn add_unordered(&mut self, method: JoinMethod) {
        let (outer, inner) = (&self.join.outer.paths[0], &self.join.inner.paths[0]);
        self.add(
            Path {
                operator: Operator::Join(method),
                ..Path::join(outer, inner)
            },
            [outer, inner],
        );
    }

    fn add_index_loops(&mut self, keys: &[[Option<SortClass>; 2]]) {
        let (outers, mut offered) = (self.join.outer.paths, SmallVec::<[Path; 2]>::new());
        let indexes = &self.pages.relations[self.join.inner.set.lowest()].indexes;
        for (position, index) in indexes.iter().enumerate() {
            if index.order.is_some() && keys.iter().any(|[_, inner]| *inner == index.order) {
                offered.push(self.add_index_loop(&outers[0], Some(position as u16)));
            }
        }
        // The best index is the same for every outer plan, so the others try only that one.
        let offered = offered.iter();
        if let Some(&best) = offered.min_by(|a, b| a.cost.total.total_cmp(&b.cost.total)) {
            for outer in &outers[1..] {
                self.add_index_loop(outer, best.index);
            }
        }
    }

    fn add_index_loop(&mut self, outer: &Path, index: Option<u16>) -> Path {
        let inner = &self.join.inner.paths[0];
        let path = Path {
            operator: Operator::Join(JoinMethod::Index),
            index,
            order: outer.order,
            ..Path::join(outer, inner)
        };
        self.add(path, [outer, inner])
    }

    fn add_merges(&mut self, keys: &[[Option<SortClass>; 2]]) {
        for &required in keys {
            let [Some(outer_order), Some(inner_order)] = required else {
                continue;
            };
            // On one order, a merge costs the same either way round.
            if self.join.is_mirror && outer_order == inner_order {
                continue;
            }
            let inners = merge_inputs(self.join.inner.paths, inner_order);
            for outer in merge_inputs(self.join.outer.paths, outer_order) {
                for &inner in &inners {
                    let path = Path {
                        operator: Operator::Join(JoinMethod::Merge),
                        required,
                        order: Order::by(Some(outer_order)),
                        ..Path::join(outer, inner)
                    };
                    self.add(path, [outer, inner]);
                }
            }
        }
    }
}

/// A plan that is in order already, and the cheapest, which may have to be sorted.
fn merge_inputs(paths: &[Path], order: SortClass) -> SmallVec<[&Path; 2]> {
    let mut inputs = SmallVec::new();
    if let Some(ordered) = paths[1..]
        .iter()
        .find(|path| path.order.class() == Some(order))
    {
        inputs.push(ordered);
    }
    inputs.push(&paths[0]);
    inputs
}
