//! Two sets, one way round, with all that every join of them has in common.

use plan::physical::JoinType;
use plan::{Comparison, Expr, JoinMethod};
use search::{EdgeKind, Input, Join, Path, RelSet, SortClass};
use smallvec::SmallVec;

use crate::cost::postgres::Planner;
use crate::cost::postgres::prices::Work;
use crate::estimate::Pair;
use crate::fork::{ClauseId, ClauseIds, ClauseOwner, Side};

/// How a semi join is done. It is the low bits of a join's `choice`.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    AsWritten,
    /// Its right side, which is the outer input, loses its duplicates first. The join is then inner.
    DistinctOuter,
    DistinctInner,
}

impl Form {
    pub const BITS: u32 = 2;

    pub fn of(path: &Path) -> Form {
        match path.choice % (1 << Form::BITS) {
            1 => Form::DistinctOuter,
            2 => Form::DistinctInner,
            _ => Form::AsWritten,
        }
    }
}

pub struct Pairing<'a> {
    pub planner: &'a Planner,
    pub outer: Input<'a>,
    pub inner: Input<'a>,
    pub set: RelSet,
    pub rows: f64,
    pub width: f64,
    pub pair: Pair,
    pub form: Form,
    pub join_type: JoinType,
    /// The clauses on which it can hash or merge.
    pub equalities: SmallVec<[Equality<'a>; 4]>,
    pub may_merge: bool,
    pub is_inner_unique: bool,
    /// If the search for an outer row's partners ends at the first.
    pub matches: Option<Matches>,
    /// Of all its clauses.
    pub work: Work,
    pub needs_leader: bool,
}

#[derive(Clone, Copy)]
pub struct Equality<'a> {
    pub clause: ClauseId,
    pub outer: &'a Side,
    pub inner: &'a Side,
    /// The position of the inner side in the clause.
    pub inner_position: usize,
}

impl Equality<'_> {
    #[inline]
    pub fn classes(&self) -> [SortClass; 2] {
        [self.outer.class, self.inner.class]
    }
}

#[derive(Clone, Copy)]
pub struct Matches {
    /// The share of the outer rows that have a partner.
    pub share: f64,
    /// The share of the inner rows that is read before it is found.
    pub scanned: f64,
}

impl<'a> Pairing<'a> {
    pub fn new(planner: &'a Planner, join: &Join<'a>, form: Form, width: f64) -> Pairing<'a> {
        let (outer, inner, pairs) = (join.outer, join.inner, &planner.pairs);
        let pair = pairs.pair(outer.set, inner.set, join.joint);
        let join_type = match (pair.kind, join.joint.reversed) {
            _ if form != Form::AsWritten => JoinType::Inner,
            (EdgeKind::Inner, _) => JoinType::Inner,
            (EdgeKind::Full, _) => JoinType::Full,
            (EdgeKind::Left, false) => JoinType::Left,
            (EdgeKind::Left, true) => JoinType::Right,
            (EdgeKind::Semi, false) => JoinType::Semi,
            (EdgeKind::Semi, true) => JoinType::RightSemi,
            (EdgeKind::Anti, false) => JoinType::Anti,
            (EdgeKind::Anti, true) => JoinType::RightAnti,
        };
        let set = outer.set | inner.set;
        let mut pairing = Pairing {
            planner,
            outer,
            inner,
            set,
            rows: join.rows,
            width,
            pair,
            form,
            join_type,
            equalities: SmallVec::new(),
            may_merge: join_type != JoinType::RightSemi,
            is_inner_unique: false,
            matches: None,
            work: Work::default(),
            needs_leader: false,
        };
        pairing.read_clauses();
        pairing.is_inner_unique = match (form, join_type) {
            (Form::DistinctInner, _) => planner.is_whole_semi_join(&pairing.pair),
            (_, JoinType::Semi | JoinType::Anti) => false,
            _ => pairing.has_unique_inner(),
        };
        if pairing.is_inner_unique || matches!(join_type, JoinType::Semi | JoinType::Anti) {
            pairing.matches = Some(pairing.find_matches());
        }
        pairing
    }

    #[inline]
    fn read_clauses(&mut self) {
        let planner = self.planner;
        for &id in &self.pair.clauses {
            let (clause, facts) = (&planner.pairs.clauses.all[id], &planner.joins.clauses[id]);
            self.work = self.work + facts.work;
            self.needs_leader |= facts.needs_leader;
            if !planner.pairs.is_join_condition(&self.pair, id) {
                continue;
            }
            match (
                clause.sides_between(self.outer.set, self.inner.set),
                &clause.sides,
            ) {
                (Some([outer, inner]), Some(sides)) => self.equalities.push(Equality {
                    clause: id,
                    outer: &sides[outer],
                    inner: &sides[inner],
                    inner_position: inner,
                }),
                // A merge join knows that an inner row had no partner only by the keys.
                _ => self.may_merge &= self.keeps_order() || clause.expr.as_literal().is_some(),
            }
        }
    }

    #[inline]
    fn has_unique_inner(&self) -> bool {
        let is_equated = |key: &Expr| self.equalities.iter().any(|it| it.inner.expr == *key);
        let keys = || self.planner.joins.unique_keys[self.inner.set.lowest()].iter();
        self.inner.set.is_single()
            && !self.pair.clauses.is_empty()
            && keys().any(|key| key.iter().all(is_equated))
    }

    /// For a join that is not semi or anti, PostgreSQL takes the share of all pairs for the share of outer rows.
    /// That is far too low, and it is what makes its joins to a key look cheap.
    fn find_matches(&self) -> Matches {
        let pairs = &self.planner.pairs;
        let (mut share, mut of_pairs) = (1.0, 1.0);
        for &clause in self
            .pair
            .clauses
            .iter()
            .filter(|&&it| pairs.is_join_condition(&self.pair, it))
        {
            share *= pairs.selectivity_in(&self.pair, clause);
            of_pairs *= pairs.selectivity(clause);
        }
        let count = if share > 0.0 {
            (of_pairs * self.inner.rows / share).max(1.0)
        } else {
            1.0
        };
        Matches {
            share,
            scanned: 2.0 / (count + 1.0),
        }
    }

    /// Whether its rows come in the outer input's order. Inner rows with no partner would break that.
    #[inline]
    pub fn keeps_order(&self) -> bool {
        !matches!(
            self.join_type,
            JoinType::Right | JoinType::RightAnti | JoinType::Full
        )
    }

    pub fn may_loop(&self) -> bool {
        self.keeps_order() && self.join_type != JoinType::RightSemi
    }

    /// Whether workers can each join a part of the outer rows.
    pub fn may_share(&self) -> bool {
        !self.needs_leader
            && self.form != Form::DistinctOuter
            && self.join_type != JoinType::RightSemi
    }

    /// A join inside a loop is kept only where the order of joins leaves no other way to use an index: under an
    /// outer, semi or anti join, or where a lookup needs keys from two sides.
    #[inline]
    pub fn is_worth_parameters(&self, path: &Path, inner: &Path) -> bool {
        let is_star = path.method() == Some(JoinMethod::RowLoop)
            && inner.parameters.intersects(self.outer.set)
            && !inner.parameters.is_subset(self.outer.set);
        let forces = |&[closed, other]: &[RelSet; 2]| {
            self.set.intersects(closed)
                && !self.set.intersects(other)
                && !path.parameters.is_subset(closed)
        };
        !path.is_partial() && (is_star || self.planner.joins.ordered_sides.iter().any(forces))
    }

    /// The clauses that a join must test itself: not those that its inner input has taken, but those that it
    /// takes from a loop around it.
    pub fn clauses_of(&self, path: &Path, [outer, inner]: [&Path; 2]) -> ClauseIds {
        let all = &self.planner.pairs.clauses;
        let mut clauses = ClauseIds::from_slice(&self.pair.clauses);
        if inner.parameters.intersects(outer.set) {
            let taken = all.taken_from(inner.parameters, inner.set);
            clauses.retain(|clause| !taken.contains(clause));
        }
        if path.parameters.is_empty() {
            return clauses;
        }
        let can_test = |input: &Path, id: ClauseId| {
            !input.parameters.is_empty()
                && all.all[id].reads.is_subset(input.set | input.parameters)
        };
        for id in all.taken_from(path.parameters, self.set) {
            if !can_test(outer, id) && !can_test(inner, id) {
                clauses.push(id);
            } else if let (false, owner @ ClauseOwner::Class(_)) =
                (can_test(outer, id), all.all[id].owner)
            {
                // The inner input's member of the class is fixed, but the outer one's is not.
                let of_outer = all.taken_from(path.parameters, outer.set).into_iter();
                clauses.extend(
                    of_outer.filter(|&it| all.all[it].owner == owner && !can_test(outer, it)),
                );
            }
        }
        clauses
    }

    #[inline]
    pub fn work_of(&self, clauses: impl IntoIterator<Item = ClauseId>) -> Work {
        clauses
            .into_iter()
            .map(|id| self.planner.joins.clauses[id].work)
            .sum()
    }

    /// The work of the clauses that a hash or merge join tests on the pairs whose `keys` are equal.
    #[inline]
    pub fn work_beside(&self, keys: &[Equality], path: &Path, inputs: [&Path; 2]) -> Work {
        if path.parameters.is_empty() && keys.len() == self.pair.clauses.len() {
            return Work::default();
        }
        let clauses = self.clauses_of(path, inputs).into_iter();
        self.work_of(clauses.filter(|&id| keys.iter().all(|key| key.clause != id)))
    }

    /// For one run, in all processes together.
    #[inline]
    pub fn rows_of(&self, path: &Path, inputs: [&Path; 2]) -> f64 {
        if path.parameters.is_empty() {
            return self.rows;
        }
        let (facts, key) = (&self.planner.joins, (self.set, path.parameters));
        if !facts.is_tentative.get()
            && let Some(&rows) = facts.looped_rows.borrow().get(&key)
        {
            return rows;
        }
        let pair = Pair {
            clauses: self.clauses_of(path, inputs),
            ..self.pair
        };
        let mut sides = inputs.map(|input| input.rows);
        if pair.left != self.outer.set {
            sides.reverse();
        }
        let rows = self.planner.pairs.joined_rows(&pair, sides).min(self.rows);
        if !facts.is_tentative.get() {
            facts.looped_rows.borrow_mut().insert(key, rows);
        }
        rows
    }

    /// A clause, with the outer input's side of an equality on the left.
    pub fn oriented(&self, clause: ClauseId) -> Expr {
        match self.equalities.iter().find(|it| it.clause == clause) {
            Some(it) => Expr::compare(
                Comparison::Equal,
                it.outer.expr.clone(),
                it.inner.expr.clone(),
            ),
            None => self.planner.pairs.clauses.all[clause].expr.clone(),
        }
    }
}
