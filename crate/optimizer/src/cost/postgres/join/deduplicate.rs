//! Removing the duplicates of a semi join's right side. It can then be joined like any other set: early, or as
//! the outer input.

use plan::Expr;
use plan::physical::{Node, Operator, Phase, Strategy};
use search::{Bill, EdgeKind, Input, Join, Offers, Order, Path, RelSet};

use super::pairing::{Form, Pairing};
use crate::cost::postgres::Planner;
use crate::cost::postgres::describe::add_keys;
use crate::cost::postgres::prices::{Spend, When, whole_rows};
use crate::cost::postgres::setup::Setup;
use crate::cost::postgres::upper::{Aggregates, Grouping};
use crate::estimate::Pair;
use crate::fork::BlockOperator;

const HASHED: Operator = Operator::Aggregate(Strategy::Hashed, Phase::Simple);

pub struct Deduplication {
    set: RelSet,
    /// The relations that the semi join needs on its left.
    left: RelSet,
    keys: Vec<Expr>,
    combinations: f64,
    /// The set has no duplicates to begin with.
    is_needless: bool,
}

impl Deduplication {
    pub fn new(
        setup: &Setup,
        operator: &BlockOperator,
        unique_keys: &[Vec<Vec<Expr>>],
    ) -> Option<Deduplication> {
        let (set, keys) = (operator.right, operator.distinct_keys.clone());
        let is_covered = |unique: &Vec<Expr>| unique.iter().all(|expr| keys.contains(expr));
        (!keys.is_empty()).then(|| Deduplication {
            set,
            left: operator.left & operator.needs,
            combinations: setup.combinations(&keys),
            is_needless: set.is_single() && unique_keys[set.lowest()].iter().any(is_covered),
            keys: keys.clone(),
        })
    }
}

impl Planner {
    fn deduplication(&self, set: RelSet) -> Option<&Deduplication> {
        self.joins.deduplications.iter().find(|it| it.set == set)
    }

    /// The form in which one input loses its duplicates, if the join has such a form.
    pub(super) fn deduplicated_form(&self, join: &Join) -> Option<Form> {
        if !join.joint.deduplicates && join.joint.kind != EdgeKind::Semi {
            return None;
        }
        match join.joint.reversed {
            true => self
                .deduplication(join.outer.set)
                .map(|_| Form::DistinctOuter),
            false => self
                .deduplication(join.inner.set)
                .map(|_| Form::DistinctInner),
        }
    }

    /// Whether a pair has all that its semi join compares, so that a left row finds one distinct row at most.
    pub(super) fn is_whole_semi_join(&self, pair: &Pair) -> bool {
        self.deduplication(pair.right)
            .is_some_and(|it| it.left.is_subset(pair.left))
    }

    pub(in crate::cost::postgres) fn price_deduplication(
        &self,
        path: &Path,
        input: &Path,
        bill: &mut Bill,
    ) {
        let Some(own) = self.deduplication(path.set) else {
            return;
        };
        let (keys, groups) = (
            own.keys.len() as f64,
            whole_rows(own.combinations.min(input.rows)),
        );
        if path.operator == HASHED {
            let aggregates = &Aggregates::default();
            Grouping {
                keys,
                groups,
                aggregates,
            }
            .price(&self.prices, Strategy::Hashed, input, bill);
        } else {
            self.price_sort(input, 0.0, bill);
            bill.spend(
                When::Run,
                "compare each row with the last",
                keys * input.rows,
                self.prices.operator,
            );
        }
        bill.give(groups);
    }

    /// A Unique has a Sort below it.
    pub(in crate::cost::postgres) fn describe_deduplication(
        &self,
        path: &Path,
        input: &Path,
        mut node: Node,
    ) -> Node {
        let keys = self
            .deduplication(path.set)
            .into_iter()
            .flat_map(|it| it.keys.clone());
        node.relations = 0;
        if path.operator == HASHED {
            add_keys(&mut node, "Group Key", keys);
            return node;
        }
        let sort = self.sorted_by(input, Order::NONE, 0, 0, false);
        let mut sort = self.describe_above(
            &Input::of(input, input.rows),
            &sort,
            input,
            node.children.remove(0),
        );
        sort.keys.clear();
        add_keys(&mut sort, "Sort Key", keys);
        node.children.push(sort);
        node
    }
}

impl Pairing<'_> {
    /// The side that loses its duplicates, and the cheaper way to do that.
    pub(super) fn deduplicated_input(&self, offers: &mut Offers) -> Option<(usize, Path)> {
        /// What a hash table is taken to need for each entry, beside its row.
        const OVERHEAD: f64 = 64.0;
        let (side, set) = match self.form {
            Form::AsWritten => return None,
            Form::DistinctOuter => (0, self.outer),
            Form::DistinctInner => (1, self.inner),
        };
        let (planner, input) = (self.planner, set.cheapest());
        if planner.deduplication(set.set)?.is_needless {
            return Some((side, *input));
        }
        let [sorted, hashed] = [Operator::Unique, HASHED].map(|operator| {
            let path = Path {
                order: Order::NONE,
                ..input.under(operator)
            };
            planner.priced_above(&set, path, input)
        });
        let fits = (input.width + OVERHEAD) * hashed.rows <= planner.prices.settings.hash_memory();
        let is_hashed =
            fits && planner.prices.settings.enable_hashagg && hashed.is_cheaper_than(&sorted);
        Some((side, offers.store(if is_hashed { hashed } else { sorted })))
    }
}
