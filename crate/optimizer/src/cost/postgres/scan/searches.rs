//! The searches that a table's indexes allow: by its filters, by the branches of an OR, and inside a loop by
//! the values of other relations.

use plan::{ColumnSet, Comparison, Expr, ExprKind, Predicate};
use search::RelSet;

use super::bitmap::Bitmap;
use super::btree::Extent;
use super::conditions::{Narrowing, narrowing};
use super::table::{Condition, Index, Loop, Origin, Table};
use crate::cost::postgres::prices::{Work, whole_rows};
use crate::cost::postgres::setup::Setup;
use crate::fork::ClauseOwner;
use crate::properties::implication::implies;

/// A bitmap scan chooses among at most this many inputs.
const MOST_BITMAPS: usize = 64;

/// One way to use one index.
pub struct Search {
    pub index: usize,
    /// The relations that give it its keys.
    pub outer: RelSet,
    /// In the order of the index's keys. With none, all of it is read.
    pub matches: Vec<Match>,
    pub extent: Extent,
    /// What an index scan must still test on each row.
    pub remaining: Work,
    /// It serves one branch of an OR, and so only a bitmap can use it.
    pub is_branch: bool,
}

#[derive(Clone)]
pub struct Match {
    pub key: usize,
    pub condition: Condition,
    pub narrowing: Narrowing,
}

impl Search {
    /// Whether the index's own tests make it needless to test a condition again.
    pub fn settles(&self, index: &Index, condition: &Condition) -> bool {
        let is_same = |used: &Condition| match (used.origin, condition.origin) {
            (Origin::Clause(_, a @ ClauseOwner::Class(_)), Origin::Clause(_, b)) => a == b,
            _ => used.expr == condition.expr,
        };
        let mut exact = self.matches.iter().filter(|it| !it.narrowing.is_lossy);
        exact.any(|it| is_same(&it.condition)) || implies(&index.predicate, &condition.expr)
    }

    pub fn tests(&self) -> impl Iterator<Item = &Expr> + Clone {
        self.matches.iter().flat_map(|it| &it.narrowing.tests)
    }
}

pub struct Searcher<'a, 'env> {
    pub setup: &'a Setup<'a, 'env>,
    pub table: &'a mut Table,
    /// The table's filters, as they were written.
    pub filters: &'a [&'a Predicate],
    pub own: ColumnSet,
    set: RelSet,
    /// Of the rows that pass the filters.
    share: f64,
}

impl<'a, 'env> Searcher<'a, 'env> {
    pub fn new(
        setup: &'a Setup<'a, 'env>,
        relation: usize,
        table: &'a mut Table,
        filters: &'a [&'a Predicate],
        share: f64,
    ) -> Self {
        Searcher {
            own: table.columns(),
            set: RelSet::single(relation),
            setup,
            table,
            filters,
            share,
        }
    }

    pub fn find_all(mut self) {
        let (filters, clauses) = (self.table.filters.clone(), self.join_clauses());
        for index in 0..self.table.indexes.len() {
            if self.table.indexes[index].is_usable {
                let by_filters = self.matches(index, &filters);
                let by_clauses = self.matches(index, &clauses);
                self.add_search(index, by_filters.clone());
                self.add_lookups(index, &by_clauses, &by_filters);
            }
        }
        let mut ors = self.bitmap_ors(&filters, &[]);
        ors.extend(self.bitmap_ors(&clauses, &filters));
        self.table.bitmaps.extend(ors);
        self.table.bitmaps.truncate(MOST_BITMAPS);
        for at in 0..self.table.bitmaps.len() {
            self.add_loop(self.table.bitmaps[at].outer(self.table));
        }
    }

    /// Those that this table could test inside a loop, each equality of a class among them.
    fn join_clauses(&self) -> Vec<Condition> {
        let all = self.setup.clauses.all.iter().enumerate();
        let movable =
            all.filter(|(_, it)| it.movable_to.intersects(self.set) && it.reads != self.set);
        movable.map(|(id, _)| self.clause(id)).collect()
    }

    fn clause(&self, id: usize) -> Condition {
        let clause = &self.setup.clauses.all[id];
        Condition {
            expr: clause.expr.clone(),
            work: self.setup.expressions.work(&clause.expr),
            origin: Origin::Clause(id, clause.owner),
            outer: clause.reads - self.set,
        }
    }

    /// Each condition serves the first key that it can.
    fn matches(&self, index: usize, conditions: &[Condition]) -> Vec<Match> {
        let index = &self.table.indexes[index];
        let mut found = Vec::new();
        for condition in conditions
            .iter()
            .filter(|it| !implies(&index.predicate, &it.expr))
        {
            let mut keys = index.definition.keys.iter().enumerate();
            found.extend(keys.find_map(|(key, definition)| {
                Some(Match {
                    key,
                    narrowing: narrowing(definition, &condition.expr, &self.own)?,
                    condition: condition.clone(),
                })
            }));
        }
        found.sort_by_key(|it| it.key);
        found
    }

    fn add_search(&mut self, index: usize, matches: Vec<Match>) {
        let search = self.search(index, matches, false);
        self.table.bitmaps.push(Bitmap::Search(search));
    }

    /// A search for each set of other relations that can give the index keys, alone or with an earlier set.
    fn add_lookups(&mut self, index: usize, by_clauses: &[Match], by_filters: &[Match]) {
        let class_of = |it: &Match| match it.condition.origin {
            Origin::Clause(_, ClauseOwner::Class(class)) => Some(class),
            _ => None,
        };
        let mut sets: Vec<RelSet> = Vec::new();
        for new in by_clauses {
            let outer = new.condition.outer;
            if sets.contains(&outer) {
                continue;
            }
            for old in sets.clone() {
                // A second member of one class says nothing more.
                let is_known = |other: &Match| {
                    class_of(other).is_some()
                        && class_of(other) == class_of(new)
                        && other.condition.outer.is_subset(old)
                };
                let adds = !old.is_subset(outer)
                    && !outer.is_subset(old)
                    && !by_clauses.iter().any(is_known);
                if adds && sets.len() < 10 * by_clauses.len() && !sets.contains(&(old | outer)) {
                    sets.push(old | outer);
                }
            }
            sets.push(outer);
        }
        for outer in sets {
            let mut matches: Vec<Match> = Vec::new();
            for new in by_clauses
                .iter()
                .filter(|it| it.condition.outer.is_subset(outer))
            {
                let repeats = |old: &Match| old.key == new.key && class_of(old).is_some();
                if class_of(new).is_none() || !matches.iter().any(repeats) {
                    matches.push(new.clone());
                }
            }
            matches.extend_from_slice(by_filters);
            matches.sort_by_key(|it| it.key);
            self.add_search(index, matches);
        }
    }

    /// Returns its number.
    fn search(&mut self, index: usize, matches: Vec<Match>, is_branch: bool) -> usize {
        let outer = matches
            .iter()
            .fold(RelSet::EMPTY, |all, it| all | it.condition.outer);
        self.add_loop(outer);
        let mut search = Search {
            extent: self.extent(&self.table.indexes[index], &matches),
            remaining: Work::default(),
            index,
            outer,
            matches,
            is_branch,
        };
        let conditions = self.table.conditions(outer);
        let remaining = conditions.filter(|it| !search.settles(&self.table.indexes[index], it));
        search.remaining = remaining.map(|it| it.work).sum();
        self.table.searches.push(search);
        self.table.searches.len() - 1
    }

    pub fn add_loop(&mut self, outer: RelSet) {
        if outer.is_empty() || self.table.loop_over(outer).is_some() {
            return;
        }
        let taken = self.setup.clauses.taken_from(outer, self.set);
        let clauses: Vec<Condition> = taken.into_iter().map(|id| self.clause(id)).collect();
        let share = self.share * self.share_of(clauses.iter().map(|it| &it.expr));
        self.table.loops.push(Loop {
            outer,
            count: self.setup.loop_count(self.set, outer),
            rows: whole_rows(self.table.heap.rows * share).min(self.table.rows),
            clauses,
        });
    }

    /// The share of the table's rows that pass, where another relation's value is some unknown constant.
    pub fn share_of<'e>(&self, tests: impl Iterator<Item = &'e Expr>) -> f64 {
        let (mut written, mut others) = (Vec::new(), Vec::new());
        for test in tests {
            match self.filters.iter().find(|filter| filter.expr == *test) {
                Some(filter) => written.push(*filter),
                None => others.push(test.replace(&mut |part| {
                    let is_outer = !self.own.contains(part.as_column()?);
                    is_outer.then(|| Expr::new(ExprKind::Parameter("outer".into()), [], part.ty))
                })),
            }
        }
        // The table's rows may have been stated, and some of its filters pass no fewer than all do.
        let scan = &self.table.scan;
        let of_written = match written.len() == self.filters.len() {
            true => self.share,
            false => self
                .setup
                .estimator
                .share_passing(scan, &written)
                .max(self.share),
        };
        of_written * self.setup.share_of(scan, &others)
    }

    /// A bitmap for each OR of which every branch has an index. `others` hold as well.
    fn bitmap_ors(&mut self, conditions: &[Condition], others: &[Condition]) -> Vec<Bitmap> {
        let mut found = Vec::new();
        for or in conditions.iter().filter(|it| it.expr.kind == ExprKind::Or) {
            let rest = conditions
                .iter()
                .chain(others)
                .filter(|it| it.expr != or.expr);
            let rest: Vec<Condition> = rest.cloned().collect();
            let groups = self.similar_branches(&or.expr.args);
            let branches: Option<Vec<Vec<Bitmap>>> =
                groups.iter().map(|it| self.for_group(it, &rest)).collect();
            match branches.map(|it| it.concat()) {
                Some(mut branches) if branches.len() == 1 => found.append(&mut branches),
                Some(branches) => found.push(Bitmap::Or(branches)),
                None => {}
            }
        }
        found
    }

    /// Equalities of one index key go together, since one search can look all their values up.
    fn similar_branches(&self, branches: &[Expr]) -> Vec<Vec<Expr>> {
        let key_of = |branch: &Expr| {
            let (Comparison::Equal, ..) = branch.as_comparison()? else {
                return None;
            };
            let mut keys = self
                .table
                .indexes
                .iter()
                .flat_map(|index| &index.definition.keys);
            keys.position(|key| narrowing(key, branch, &self.own).is_some())
        };
        let mut groups: Vec<Vec<Expr>> = Vec::new();
        for branch in branches {
            let key = key_of(branch);
            match groups
                .iter_mut()
                .find(|group| key.is_some() && key_of(&group[0]) == key)
            {
                Some(group) => group.push(branch.clone()),
                None => groups.push(vec![branch.clone()]),
            }
        }
        groups
    }

    /// One search for the whole group, or one for each branch if that is cheaper.
    fn for_group(&mut self, group: &[Expr], others: &[Condition]) -> Option<Vec<Bitmap>> {
        let together = self
            .for_branch(&Expr::or(group.to_vec()), others)
            .map(|it| vec![it]);
        if group.len() == 1 || (together.is_some() && others.is_empty()) {
            return together;
        }
        let each = group.iter().map(|branch| self.for_branch(branch, others));
        let apart: Option<Vec<Bitmap>> = each.collect();
        let cost = |bitmaps: &Vec<Bitmap>| -> f64 {
            let each = bitmaps
                .iter()
                .map(|it| it.cost_alone(self.table, self.setup.prices));
            each.sum()
        };
        [apart, together]
            .into_iter()
            .flatten()
            .min_by(|a, b| cost(a).total_cmp(&cost(b)))
    }

    fn for_branch(&mut self, branch: &Expr, others: &[Condition]) -> Option<Bitmap> {
        let part = |expr: &Expr| Condition {
            expr: expr.clone(),
            work: Work::default(),
            origin: Origin::Branch,
            outer: self.setup.block.read_by(expr) - self.set,
        };
        let parts: Vec<Condition> = branch.conjuncts().iter().map(part).collect();
        let exprs = |conditions: &[Condition]| -> Vec<Expr> {
            conditions.iter().map(|it| it.expr.clone()).collect()
        };
        let (outside, all) = (exprs(others), [exprs(&parts), exprs(others)].concat());
        let mut candidates = Vec::new();
        for number in 0..self.table.indexes.len() {
            let index = &self.table.indexes[number];
            let follows_from = |given: &[Expr]| index.predicate.iter().all(|it| implies(given, it));
            if !index.is_usable && !follows_from(&all) {
                continue;
            }
            let is_for_branch = !index.is_usable && !follows_from(&outside);
            let mut matches = self.matches(number, &parts);
            if is_for_branch || !matches.is_empty() {
                matches.extend(self.matches(number, others));
                matches.sort_by_key(|it| it.key);
                candidates.push(Bitmap::Search(self.search(number, matches, true)));
            }
        }
        if branch.kind == ExprKind::And {
            candidates.extend(self.bitmap_ors(&parts, others));
        }
        for candidate in &candidates {
            self.add_loop(candidate.outer(self.table));
        }
        let chosen = self
            .table
            .best_and(self.setup.prices, &candidates.iter().collect::<Vec<_>>())?;
        Some(Bitmap::all_of(
            chosen.iter().map(|&at| candidates[at].clone()).collect(),
        ))
    }
}
