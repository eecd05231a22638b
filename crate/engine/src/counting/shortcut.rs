//! Counts a subset from its relations' join keys alone, where that can be done.
//!
//! It can if the subset's joins are inner, on equal columns and acyclic. It also can if they are so
//! once a *core*, a smaller subset that has been run, is taken as one relation.

use std::collections::VecDeque;

use exec::count::{Attribute, JoinCounter};
use optimizer::fork::JoinBlock;
use petgraph::unionfind::UnionFind;
use plan::{ColumnId, Comparison, Expr};
use search::RelSet;

const CORE_ROWS: f64 = 1e6;
const CORES_KEPT: usize = 8;

pub struct Shortcuts {
    /// The columns that equalities read, each with its relation.
    keys: Vec<(usize, ColumnId)>,
    equalities: Vec<(usize, usize)>,
    /// The relations of each condition that is no such equality.
    conditions: Vec<RelSet>,
    /// The relations of each join that is not inner.
    operators: Vec<RelSet>,
    /// Each relation's keys.
    relations: Vec<exec::Table>,
    /// Each with its core, which the first has none of.
    counters: VecDeque<(RelSet, JoinCounter)>,
    all: RelSet,
}

impl Shortcuts {
    pub fn new(block: &JoinBlock) -> Shortcuts {
        let key = |expr: &Expr| {
            expr.as_column()
                .and_then(|column| Some((block.relation_of(column)?, column)))
        };
        let (mut pairs, mut conditions) = (Vec::new(), Vec::new());
        for predicate in &block.predicates {
            if let Some((Comparison::Equal, a, b)) = predicate.predicate.expr.as_comparison()
                && let (Some(a), Some(b)) = (key(a), key(b))
                && predicate.needs == predicate.reads
            {
                pairs.push([a, b]);
            } else {
                conditions.push(predicate.needs);
            }
        }
        // A plan joins on every equality that a class implies, written or not.
        for class in &block.classes {
            for (index, a) in class.members.iter().enumerate() {
                let others = class.members[..index]
                    .iter()
                    .filter(|b| a.relation != b.relation);
                pairs.extend(others.map(|b| [a, b].map(|member| (member.relation, member.column))));
            }
        }
        let mut keys = pairs.concat();
        keys.sort_unstable();
        keys.dedup();
        let position = |key| keys.partition_point(|&other| other < key);
        let equalities = pairs.iter().map(|&[a, b]| (position(a), position(b)));
        Shortcuts {
            equalities: equalities.collect(),
            keys,
            conditions,
            operators: block.operators.iter().map(|join| join.needs).collect(),
            relations: Vec::new(),
            counters: VecDeque::new(),
            all: block.all(),
        }
    }

    /// The columns to keep when a set is run for `add`.
    pub fn keys_of(&self, set: RelSet) -> impl Iterator<Item = ColumnId> {
        self.keys
            .iter()
            .filter(move |key| set.contains(key.0))
            .map(|key| key.1)
    }

    /// Whether a set that had to be run is worth running again for its keys.
    pub fn wants_core(&self, set: RelSet, rows: f64) -> bool {
        rows <= CORE_ROWS
            && set != self.all
            && !self.operators.iter().any(|needs| needs.is_subset(set))
    }

    /// Takes the keys of each relation in turn, and after them those of cores.
    pub fn add(&mut self, set: RelSet, keys: exec::Table) {
        if self.relations.len() < self.all.len() {
            self.relations.push(keys.clone());
            if self.relations.len() == self.all.len() {
                self.counters
                    .push_back((RelSet::default(), self.counter(set, &keys)));
            }
            return;
        }
        if self.counters.len() > CORES_KEPT {
            self.counters.remove(1);
        }
        self.counters.push_back((set, self.counter(set, &keys)));
    }

    pub fn count(&mut self, set: RelSet) -> Option<f64> {
        if self.operators.iter().any(|needs| needs.is_subset(set)) {
            return None;
        }
        for (core, counter) in &mut self.counters {
            let is_settled = |needs: &RelSet| !needs.is_subset(set) || needs.is_subset(*core);
            let merged = (set - *core) | core.only_lowest();
            if core.is_subset(set)
                && self.conditions.iter().all(is_settled)
                && let Some(rows) = counter.count(merged.0)
            {
                return Some(rows);
            }
        }
        None
    }

    /// A counter in which `core`, with these keys, takes the place of its lowest relation.
    fn counter(&self, core: RelSet, core_keys: &exec::Table) -> JoinCounter {
        let owner = |relation| {
            if core.contains(relation) {
                core.lowest()
            } else {
                relation
            }
        };
        let mut tables: Vec<_> = self.relations.iter().collect();
        tables[core.lowest()] = core_keys;
        let mut columns: Vec<_> = tables.iter().map(|table| table.columns()).collect();
        let attribute = |&(relation, _): &(usize, ColumnId)| {
            Some(Attribute {
                relation: owner(relation),
                values: columns[owner(relation)].next()?.clone(),
            })
        };
        let attributes = self.keys.iter().filter_map(attribute).collect();

        // Keys that the core has made equal are one key.
        let mut equal = UnionFind::new(self.keys.len());
        let is_inside = |key: usize| core.len() > 1 && core.contains(self.keys[key].0);
        for &(a, b) in &self.equalities {
            if is_inside(a) && is_inside(b) {
                equal.union(a, b);
            }
        }
        let mut equalities = self.equalities.clone();
        equalities.retain_mut(|(a, b)| {
            (*a, *b) = (equal.find(*a), equal.find(*b));
            a != b
        });
        let rows = tables.iter().map(|table| table.rows()).collect();
        JoinCounter::new(rows, attributes, equalities)
    }
}
