//! Joins that follow a foreign key. Each row finds one partner, whatever the columns' statistics suggest.

use plan::{Expr, Name, Scan};
use search::{EdgeKind, RelSet, SortClass};

use super::pairs::Pair;
use crate::estimate::{Figure, PlanEstimator, Scope, filtered_scan};
use crate::fork::{ClauseId, ClauseIds, ClauseOwner, Clauses, JoinBlock};

/// A foreign key between two of a block's relations, all of whose columns the query equates.
pub struct KeyJoin {
    from: RelSet,
    to: RelSet,
    target: Name,
    /// What equates each column that no constant has fixed.
    links: Vec<Link>,
    /// The share of all pairs of rows that meet.
    selectivity: f64,
    /// The share of the referenced table's rows that pass its filters.
    surviving: f64,
}

#[derive(PartialEq)]
enum Link {
    Class(SortClass),
    Clause(ClauseId),
}

pub fn key_joins(cx: &PlanEstimator, block: &JoinBlock, clauses: &Clauses) -> Vec<KeyJoin> {
    let mut found = Vec::new();
    if !cx.settings.foreign_keys {
        return found;
    }
    let relations = block.relations.iter().enumerate();
    let scans = relations.filter_map(|(at, relation)| Some((at, filtered_scan(&relation.plan)?)));
    // It does not look at the keys of partitioned tables.
    let scans = scans.filter(|(_, scan)| scan.table.partitioning.is_none());
    for (from, source) in scans.clone() {
        for key in &source.table.foreign_keys {
            let targets = scans
                .clone()
                .filter(|(to, it)| *to != from && it.table.id == key.table);
            for (to, target) in targets {
                let rows = cx.table_rows(key.table).max(1.0);
                let mut join = KeyJoin {
                    from: RelSet::single(from),
                    to: RelSet::single(to),
                    target: target.alias.clone(),
                    links: Vec::new(),
                    selectivity: 1.0 / rows,
                    surviving: cx.relation_rows(&block.relations[to]).value / rows,
                };
                let mut columns = key.columns.iter().zip(&key.referenced);
                let is_followed = columns.all(|(&own, &referenced)| {
                    let ends = column_at(source, own).zip(column_at(target, referenced));
                    ends.is_some_and(|ends| join.link(cx, block, clauses, ends.into()))
                });
                if is_followed && !join.links.is_empty() {
                    found.push(join);
                }
            }
        }
    }
    found
}

fn column_at(scan: &Scan, position: usize) -> Option<Expr> {
    let column = scan.columns_at(&[position]).next()?;
    Some(Expr::column(column, scan.table.columns[position].ty))
}

impl KeyJoin {
    /// Notes what equates a column with the one that it refers to. False if nothing does.
    fn link(
        &mut self,
        cx: &PlanEstimator,
        block: &JoinBlock,
        clauses: &Clauses,
        [a, b]: [Expr; 2],
    ) -> bool {
        let plans = block.plans(self.from | self.to);
        let equality = Expr::compare(plan::Comparison::Equal, a.clone(), b.clone());
        if cx.stated_join_selectivity(&plans, &equality).is_some() {
            return false;
        }
        if let Some(class) = clauses
            .class_of(&a)
            .filter(|&it| Some(it) == clauses.class_of(&b))
        {
            if !clauses.classes[usize::from(class)].is_constant {
                self.links.push(Link::Class(class));
                return true;
            }
            // The constant has filtered both tables, and must count only once.
            let counted = cx.operand(Scope::Inputs(&plans), &a).own_selectivity();
            if counted > 0.0 {
                self.selectivity = (self.selectivity / counted).min(1.0);
                self.surviving = (self.surviving / counted).min(1.0);
            }
            return true;
        }
        let equates = |sides: &[crate::fork::Side; 2]| {
            [&a, &b]
                .iter()
                .all(|end| sides.iter().any(|side| side.expr == **end))
        };
        let found = clauses
            .loose()
            .find(|(_, it)| it.sides.as_ref().is_some_and(equates));
        self.links.extend(found.map(|(id, _)| Link::Clause(id)));
        found.is_some()
    }

    /// If a pair's clauses follow this key, takes them out of `remaining` and gives their selectivity together.
    #[inline]
    pub fn take_clauses(
        &self,
        pair: &Pair,
        remaining: &mut ClauseIds,
        clauses: &Clauses,
    ) -> Option<f64> {
        let points_right = self.from.is_subset(pair.left) && self.to.is_subset(pair.right);
        let points_left = self.from.is_subset(pair.right) && self.to.is_subset(pair.left);
        let selectivity = match pair.kind {
            EdgeKind::Semi | EdgeKind::Anti if points_right && pair.right.is_single() => {
                self.surviving
            }
            EdgeKind::Semi | EdgeKind::Anti => return None,
            _ if points_right || points_left => self.selectivity,
            _ => return None,
        };
        let is_link = |id: ClauseId| {
            self.links.contains(&match clauses.all[id].owner {
                ClauseOwner::Class(class) => Link::Class(class),
                _ => Link::Clause(id),
            })
        };
        // Another key may have taken one of them.
        if remaining.iter().filter(|&&id| is_link(id)).count() != self.links.len() {
            return None;
        }
        remaining.retain(|id| !is_link(*id));
        Some(selectivity)
    }

    pub fn figure(&self, cx: &PlanEstimator, selectivity: f64) -> Figure {
        let figure = if selectivity == self.selectivity {
            cx.figure(selectivity, "1 ÷ {} rows", &[1.0 / selectivity])
        } else {
            cx.figure(
                selectivity,
                "the share of its rows that pass its filters",
                &[],
            )
        };
        figure
            .assuming("Each row finds exactly one row of the key's table.")
            .named(|| format!("key of {}", self.target))
    }
}
