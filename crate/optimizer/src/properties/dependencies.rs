//! Functional dependencies: `X → Y` holds if rows that agree on X agree on Y, NULL agreeing with NULL
//! as it does in GROUP BY.
//!
//! Each table, and each operator that makes rows of its own, also gets an imaginary column that
//! numbers its rows. A key determines that number and the number determines every column, so "is this
//! unique?" becomes one more question about dependencies.

use plan::{
    Assignment, ColumnId, ColumnSet, Comparison, Expr, ExprKind, Identities, Join, JoinKind, Name,
    Op, Plan, Predicate, Scan, SetOperation, Side,
};

use super::columns::{difference, reads};
use super::nulls::rejects_null_in;
use crate::Context;

/// Nothing is learnt from operators further down than this, which bounds the stack. The largest join block fits.
const DEEPEST: usize = 2 * plan::limits::RELATIONS_PER_BLOCK + 8;

#[derive(Clone, Debug)]
pub enum Reason {
    /// A declared key of the table with this alias.
    Key(Name),
    /// A row has one value in each of its columns.
    Row,
    Equality(Predicate),
    Constant(Predicate),
    Computed(Expr),
    /// A grouping, or anything else that leaves one row for each combination.
    Grouped,
    /// An outer join finds at most one match.
    OneMatch,
}

#[derive(Clone, Debug)]
pub struct Dependency {
    pub from: ColumnSet,
    pub to: ColumnSet,
    pub reason: Reason,
    /// A UNIQUE constraint admits repeated NULLs, so it counts only once these are known not to be NULL.
    nullable: ColumnSet,
}

impl Dependency {
    /// Whether it still holds beside a row in which everything is NULL.
    fn survives_padding(&self) -> bool {
        match &self.reason {
            Reason::Key(_) | Reason::Row | Reason::Equality(_) => true,
            Reason::Computed(expr) => expr.as_column().is_some(),
            Reason::Constant(_) | Reason::Grouped | Reason::OneMatch => false,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Dependencies {
    list: Vec<Dependency>,
    /// The imaginary columns that together tell the plan's rows apart.
    rows: ColumnSet,
    /// Whether declared keys are relied on.
    uses_keys: bool,
    first_imaginary: u32,
    next_imaginary: u32,
    /// How far below the top operator `gather` is.
    depth: usize,
}

impl Dependencies {
    pub fn of(plan: &Plan, cx: &Context) -> Dependencies {
        let first = cx.ids.column_count() as u32;
        let mut found = Dependencies {
            list: Vec::new(),
            rows: ColumnSet::default(),
            uses_keys: cx.env.settings.passes.use_keys,
            first_imaginary: first,
            next_imaginary: first,
            depth: 0,
        };
        found.rows = found.gather(plan);
        found
    }

    /// What holds of the rows of `side` that match one row of the join's other input.
    pub fn of_matches(join: &Plan, side: Side, cx: &Context) -> Dependencies {
        let mut found = Dependencies::of(&join.inputs[side.index()], cx);
        found.assume_match(join, side);
        found
    }

    /// A part of `columns` that determines the rest, and is not empty. Text is the first to go.
    pub fn fewest(&self, columns: &[ColumnId], ids: &Identities) -> ColumnSet {
        let mut kept: ColumnSet = columns.iter().copied().collect();
        let is_text = |column: &ColumnId| ids[*column].ty.is_text();
        let (text, others): (Vec<ColumnId>, Vec<_>) =
            columns.iter().rev().copied().partition(is_text);
        for column in text.into_iter().chain(others) {
            let rest = difference(&kept, &one(column));
            if !rest.is_empty() && self.closure(&rest).contains(column) {
                kept = rest;
            }
        }
        kept
    }

    /// Everything that `columns` determine, themselves included.
    pub fn closure(&self, columns: &ColumnSet) -> ColumnSet {
        close(&self.list, columns.clone(), &mut |_| {})
    }

    /// Whether no two rows agree on `columns`.
    pub fn is_unique(&self, columns: &ColumnSet) -> bool {
        self.rows.is_subset(&self.closure(columns))
    }

    /// The dependencies that lead from `columns` to `wanted`, in order, each cut down to what the chain
    /// needs. The two steps from a key through its row to a column are given as one.
    pub fn chain(&self, columns: &ColumnSet, wanted: &ColumnSet) -> Vec<Dependency> {
        let mut known = columns.clone();
        let mut links: Vec<Dependency> = Vec::new();
        close(&self.list, columns.clone(), &mut |dependency| {
            let mut link = dependency.clone();
            link.to.remove_all(&known);
            known.add_all(&link.to);
            match links.iter_mut().find(|key| link.from.is_subset(&key.to)) {
                Some(key) if matches!(link.reason, Reason::Row) => key.to.add_all(&link.to),
                _ => links.push(link),
            }
        });
        let mut needed = wanted.clone();
        let mut chain = Vec::new();
        for mut link in links.into_iter().rev() {
            let is_wanted = |id: &ColumnId| needed.contains(*id) && id.0 < self.first_imaginary;
            link.to = link.to.iter().filter(is_wanted).collect();
            if !link.to.is_empty() {
                needed.add_all(&link.from);
                chain.insert(0, link);
            }
        }
        chain
    }

    fn add(&mut self, from: ColumnSet, to: ColumnSet, reason: Reason) {
        self.list.push(Dependency {
            from,
            to,
            reason,
            nullable: ColumnSet::default(),
        });
    }

    /// Numbers the rows of `plan`.
    fn new_rows(&mut self, plan: &Plan) -> ColumnSet {
        let row = one(ColumnId(self.next_imaginary));
        self.next_imaginary += 1;
        self.add(row.clone(), plan.output().clone(), Reason::Row);
        row
    }

    /// Adds what holds of `plan`'s output, and returns the imaginary columns that tell its rows apart.
    fn gather(&mut self, plan: &Plan) -> ColumnSet {
        if self.depth == DEEPEST {
            return self.new_rows(plan);
        }
        self.depth += 1;
        let rows = self.operator(plan);
        self.depth -= 1;
        rows
    }

    fn operator(&mut self, plan: &Plan) -> ColumnSet {
        let start = self.list.len();
        match &plan.op {
            Op::Scan(scan) => {
                let row = self.new_rows(plan);
                if self.uses_keys {
                    self.add_keys(scan, &row);
                }
                row
            }
            Op::Filter(predicates) => {
                let rows = self.gather(plan.input());
                self.assume(predicates, start);
                rows
            }
            Op::Project(items) => {
                let rows = self.gather(plan.input());
                self.compute(items);
                rows
            }
            Op::Aggregate(aggregate) if aggregate.grouping_sets.is_none() => {
                self.gather(plan.input());
                self.compute(&aggregate.groups);
                let key = aggregate.groups.iter().map(|group| group.column);
                self.one_row_for_each(key.collect(), plan)
            }
            Op::Join(join) if join.kind.outputs_right() => self.join(plan, join),
            Op::Values { rows, .. } if rows.len() <= 1 => {
                self.one_row_for_each(ColumnSet::default(), plan)
            }
            Op::Limit {
                limit: Some(0 | 1), ..
            } => self.one_row_for_each(ColumnSet::default(), plan),
            Op::Series { .. } | Op::SetOperation(SetOperation { all: false, .. }) => {
                self.one_row_for_each(plan.output().clone(), plan)
            }
            op => match op.passed_inputs().next() {
                Some(input) => self.gather(&plan.inputs[input]),
                None => self.new_rows(plan),
            },
        }
    }

    fn one_row_for_each(&mut self, key: ColumnSet, plan: &Plan) -> ColumnSet {
        let row = self.new_rows(plan);
        self.add(key, row.clone(), Reason::Grouped);
        row
    }

    /// Each declared key that the scan reads in full determines its `row`.
    fn add_keys(&mut self, scan: &Scan, row: &ColumnSet) {
        for key in scan.table.keys() {
            let (mut from, mut nullable) = (ColumnSet::default(), ColumnSet::default());
            let mut read = 0;
            for (column, &position) in scan.columns_at(key).zip(key) {
                read += 1;
                from.insert(column);
                if scan.table.columns[position].nullable {
                    nullable.insert(column);
                }
            }
            if read == key.len() {
                self.list.push(Dependency {
                    from,
                    to: row.clone(),
                    reason: Reason::Key(scan.alias.clone()),
                    nullable,
                });
            }
        }
    }

    fn join(&mut self, plan: &Plan, join: &Join) -> ColumnSet {
        let start = self.list.len();
        let mut rows = self.gather(&plan.inputs[0]);
        if join.kind.pads(Side::Left) {
            self.pad(start);
        }
        let middle = self.list.len();
        let right_rows = self.gather(&plan.inputs[1]);
        if join.kind == JoinKind::Inner {
            self.assume(&join.conditions, start);
        } else if join.kind.pads(Side::Right) {
            let mut right = Dependencies {
                list: self.list[middle..].to_vec(),
                rows: right_rows.clone(),
                ..*self
            };
            right.assume_match(plan, Side::Right);
            self.pad(middle);
            if join.kind != JoinKind::Full
                && (join.kind == JoinKind::Single || right.is_unique(plan.input().output()))
            {
                // What the left row shows the right input decides which row it meets.
                let from = if join.dependent {
                    rows.clone()
                } else {
                    difference(&reads(plan), plan.inputs[1].output())
                };
                self.add(from, right_rows, Reason::OneMatch);
                return rows;
            }
        }
        rows.add_all(&right_rows);
        rows
    }

    fn assume_match(&mut self, join: &Plan, side: Side) {
        let conditions = join.op.predicates();
        self.assume(conditions, 0);
        let other = join.inputs[side.other().index()].output();
        for condition in conditions {
            if let Some((left, right)) = join.join_key(&condition.expr)
                && let Some(column) = [left, right][side.index()].as_column()
            {
                self.add(other.clone(), one(column), Reason::OneMatch);
            }
        }
    }

    fn pad(&mut self, start: usize) {
        let mut padded = self.list.split_off(start);
        padded.retain(Dependency::survives_padding);
        self.list.append(&mut padded);
    }

    fn compute(&mut self, items: &[Assignment]) {
        for Assignment { column, expr } in items.iter().filter(|item| !item.is_pass_through()) {
            // An unknown function may be random().
            if !expr
                .any(&mut |part| matches!(part.kind, ExprKind::Opaque(_) | ExprKind::SubPlan(_)))
            {
                self.add(expr.columns(), one(*column), Reason::Computed(expr.clone()));
            }
            if let Some(source) = expr.as_column() {
                self.add(one(*column), one(source), Reason::Computed(expr.clone()));
            }
        }
    }

    /// Adds what follows from the predicates being true of the rows described from `start` on.
    fn assume(&mut self, predicates: &[Predicate], start: usize) {
        for Dependency { nullable, .. } in &mut self.list[start..] {
            if !nullable.is_empty() {
                let may_be_null = |column: &ColumnId| !rejects_null_in(predicates, *column);
                *nullable = nullable.iter().filter(may_be_null).collect();
            }
        }
        for predicate in predicates {
            let Some((Comparison::Equal | Comparison::NotDistinct, a, b)) =
                predicate.expr.as_comparison()
            else {
                continue;
            };
            for (from, to) in [(a, b), (b, a)] {
                let Some(to) = to.as_column() else { continue };
                if let Some(from) = from.as_column() {
                    self.add(one(from), one(to), Reason::Equality(predicate.clone()));
                } else if from.as_literal().is_some() {
                    let reason = Reason::Constant(predicate.clone());
                    self.add(ColumnSet::default(), one(to), reason);
                }
            }
        }
    }
}

/// Whether each row of `join`'s other input matches at most one row of `side`.
pub fn at_most_one_match(join: &Plan, side: Side, cx: &Context) -> bool {
    Dependencies::of_matches(join, side, cx).is_unique(join.inputs[side.other().index()].output())
}

fn close(
    list: &[Dependency],
    mut known: ColumnSet,
    used: &mut dyn FnMut(&Dependency),
) -> ColumnSet {
    loop {
        let mut grew = false;
        for dependency in list {
            if dependency.from.is_subset(&known)
                && !dependency.to.is_subset(&known)
                && dependency.nullable.is_empty()
            {
                known.add_all(&dependency.to);
                used(dependency);
                grew = true;
            }
        }
        if !grew {
            return known;
        }
    }
}

fn one(column: ColumnId) -> ColumnSet {
    ColumnSet::from_iter([column])
}
