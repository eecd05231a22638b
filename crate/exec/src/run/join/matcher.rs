//! Finds the pairs of rows that satisfy a join's conditions.

use plan::{Comparison, Expr, JoinMethod, Plan, Result, Side};
use vector::kernel::mask;
use vector::{Batch, eval};

use super::lookup::Lookup;
use super::table::JoinTable;
use super::{Mark, Marks};
use crate::key::{Found, gather};
use crate::run::{BATCH_ROWS, OperatorMetrics, evaluate_all};

/// An equality between the two sides.
#[derive(Clone)]
struct Key {
    probe: Expr,
    build: Expr,
    null_safe: bool,
}

impl Key {
    /// `None` unless the condition is an equality that the join's method can use.
    fn of(condition: &Expr, plan: &Plan, join: &plan::Join) -> Option<Key> {
        if join.method.is_nested_loop() {
            return None;
        }
        let (left, right) = plan.join_key(condition)?;
        let (probe, build) = match join.build {
            Side::Right => (left, right),
            Side::Left => (right, left),
        };
        Some(Key {
            probe: probe.clone(),
            build: build.clone(),
            null_safe: condition.as_comparison()?.0 == Comparison::NotDistinct,
        })
    }
}

/// One search for pairs. A join has one, except that `x IN (…)` has two more, for NULLs on either side.
#[derive(Clone)]
pub(super) struct Matcher {
    method: JoinMethod,
    keys: Vec<Key>,
    residual: Vec<Expr>,
    /// Only rows in which this is NULL take part.
    probe_null: Option<Expr>,
    build_null: Option<Expr>,
    /// What a pair proves.
    proves: Mark,
    /// A test that is not hashed: it says for each pair what that pair proves.
    test: Option<Expr>,
}

impl Matcher {
    pub fn plan(plan: &Plan, join: &plan::Join, lookup: Option<&Lookup>) -> Vec<Matcher> {
        let mut residual = Vec::new();
        for condition in &join.conditions {
            residual.extend_from_slice(condition.expr.conjuncts());
        }
        let mut take_key = |suits: &dyn Fn(&Key) -> bool| {
            let suitable =
                |at: usize| Some((at, Key::of(&residual[at], plan, join).filter(suits)?));
            let (at, key) = (0..residual.len()).find_map(suitable)?;
            residual.remove(at);
            Some(key)
        };
        let keys = match (join.method, lookup) {
            (_, Some(Lookup { columns, .. })) => {
                let on = |&column| {
                    take_key(&|key| !key.null_safe && key.build.as_column() == Some(column))
                };
                columns.iter().map_while(on).collect()
            }
            (JoinMethod::Merge, _) => take_key(&|key| !key.null_safe).into_iter().collect(),
            _ => std::iter::from_fn(|| take_key(&|_| true)).collect(),
        };
        let mut base = Matcher {
            method: join.method,
            keys,
            residual,
            probe_null: None,
            build_null: None,
            proves: Mark::True,
            test: None,
        };
        let Some(test) = &join.test else {
            return vec![base];
        };
        let (JoinMethod::Hash, Some(tested)) = (join.method, Key::of(&test.expr, plan, join))
        else {
            base.test = Some(test.expr.clone());
            return vec![base];
        };
        let mut equal = base.clone();
        equal.keys.push(tested.clone());
        if tested.null_safe {
            return vec![equal];
        }
        base.proves = Mark::Unknown;
        let (mut null_probe, mut null_build) = (base.clone(), base);
        null_probe.probe_null = Some(tested.probe);
        null_build.build_null = Some(tested.build);
        vec![equal, null_probe, null_build]
    }

    pub fn key_count(&self) -> usize {
        self.keys.len()
    }

    pub fn table(&self, build: &Batch) -> Result<JoinTable> {
        let keys = evaluate_all(self.keys.iter().map(|key| &key.build), build)?;
        let mut included = vec![true; build.len()];
        if let Some(expr) = &self.build_null {
            mask::clear(&mut included, &mask::valid(&eval::evaluate(expr, build)?));
        }
        for (vector, key) in keys.iter().zip(&self.keys) {
            if !key.null_safe
                && let Some(valid) = &vector.valid
            {
                mask::clear(&mut included, &mask::not(valid));
            }
        }
        match (self.method, keys.as_slice()) {
            (JoinMethod::Merge, [key]) => JoinTable::merged(key, &included),
            _ => Ok(JoinTable::hashed(&keys, &included)),
        }
    }

    pub fn candidates(
        &self,
        table: &mut JoinTable,
        probe: &Batch,
        counters: &mut OperatorMetrics,
    ) -> Result<Candidates> {
        let mut find = |probe: &Batch| -> Result<Found> {
            let keys = evaluate_all(self.keys.iter().map(|key| &key.probe), probe)?;
            table.probe(&keys, probe.len(), counters)
        };
        let Some(expr) = &self.probe_null else {
            return find(probe).map(Candidates::new);
        };
        let nulls = eval::select(&expr.clone().test_null(), probe)?;
        let mut found = find(&probe.pick(&nulls))?;
        found.positions = gather(&nulls, &found.positions);
        Ok(Candidates::new(found))
    }

    /// What every candidate proves, if none needs a closer look.
    pub fn certain(&self) -> Option<Mark> {
        if !self.residual.is_empty() || self.test.is_some() {
            return None;
        }
        Some(self.proves)
    }

    /// Drops the pairs that fail the residual conditions.
    pub fn check(&self, pairs: Pairs, probe: &Batch, build: &Batch) -> Result<Pairs> {
        if self.residual.is_empty() {
            return Ok(pairs);
        }
        let passing = eval::select_all(&self.residual, &pairs.rows(probe, build))?;
        Ok(pairs.at(&passing))
    }

    /// What each of the checked pairs proves.
    pub fn proofs(&self, pairs: &Pairs, probe: &Batch, build: &Batch) -> Result<Marks> {
        let Some(test) = &self.test else {
            return Ok(vec![self.proves; pairs.probe.len()]);
        };
        let results = eval::evaluate(test, &pairs.rows(probe, build))?;
        let holds = mask::equal_to(&results, true);
        let mark = |(row, &holds): (usize, &bool)| match (holds, results.is_null(row)) {
            (true, _) => Mark::True,
            (_, true) => Mark::Unknown,
            _ => Mark::False,
        };
        Ok(holds.iter().enumerate().map(mark).collect())
    }
}

/// Positions in the probe batch, ascending, each with a row of the build side.
#[derive(Default)]
pub(super) struct Pairs {
    pub probe: Vec<u32>,
    pub build: Vec<u32>,
}

impl Pairs {
    pub fn at(&self, positions: &[u32]) -> Pairs {
        Pairs {
            probe: gather(&self.probe, positions),
            build: gather(&self.build, positions),
        }
    }

    pub fn rows(&self, probe: &Batch, build: &Batch) -> Batch {
        probe.pick(&self.probe).beside(build.pick(&self.build))
    }
}

/// The probe rows that found a group, and how far their pairs have been listed.
pub(super) struct Candidates {
    pub found: Found,
    next: usize,
    /// How many of the next candidate's pairs have been listed.
    listed: usize,
}

impl Candidates {
    fn new(found: Found) -> Candidates {
        Candidates {
            found,
            next: 0,
            listed: 0,
        }
    }

    pub fn is_exhausted(&self) -> bool {
        self.next >= self.found.positions.len()
    }

    /// The next batch of pairs. Probe rows that `settled` marks as true are passed over.
    pub fn pairs(&mut self, table: &JoinTable, settled: Option<&Marks>) -> Pairs {
        let Found { positions, groups } = &mut self.found;
        if let Some(rows) = table.lists.unique() {
            let (probe, build) = (std::mem::take(positions), gather(rows, groups));
            return Pairs { probe, build };
        }
        let mut pairs = Pairs {
            probe: Vec::with_capacity(BATCH_ROWS),
            build: Vec::with_capacity(BATCH_ROWS),
        };
        while self.next < positions.len() {
            let position = positions[self.next];
            if settled.is_none_or(|marks| marks[position as usize] != Mark::True) {
                let rest = &table.lists.of(groups[self.next])[self.listed..];
                let room = BATCH_ROWS - pairs.probe.len();
                for &row in rest.iter().take(room) {
                    pairs.probe.push(position);
                    pairs.build.push(row);
                }
                if rest.len() > room {
                    self.listed += room;
                    break;
                }
            }
            (self.next, self.listed) = (self.next + 1, 0);
        }
        pairs
    }
}
