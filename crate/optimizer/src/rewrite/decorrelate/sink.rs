//! One step of `D ⋈dep op(…)`: the operator moves above the dependent join, and keeps the domain's values apart.

use plan::{
    Aggregate, AggregateCall, AggregateFunction, Assignment, ColumnId, Comparison, DataType, Expr,
    ExprKind, Frame, Join, JoinKind, Op, Plan, SetOperation, Value, WindowCall, WindowFunction,
};

use super::{Decorrelator, SINK, columns_of, reads, rename};

impl Decorrelator<'_, '_> {
    pub(super) fn sink(&mut self, site: &Plan) -> Plan {
        let (domain, top) = (&site.inputs[0], &site.inputs[1]);
        let keys = columns_of(domain);
        let over = |op: Op| Plan::new(top.id, top.span, op, [below(site, top.input())]);
        let passed: Vec<_> = keys.iter().map(|&key| self.cx.pass_through(key)).collect();
        let (after, sentence) = match &top.op {
            Op::Project(items) => (
                over(Op::Project([&items[..], &passed].concat())),
                "The domain sinks below {}, which passes its columns on.",
            ),
            Op::Aggregate(aggregate) if aggregate.grouping_sets.is_some() => (
                self.grouping_sets(site, aggregate),
                "The domain sinks below {}, and joins every one of its grouping sets.",
            ),
            Op::Aggregate(aggregate) => {
                let groups = [&aggregate.groups[..], &passed].concat();
                (
                    over(Op::Aggregate(Aggregate {
                        groups,
                        ..aggregate.clone()
                    })),
                    "The domain sinks below {}, which now groups by it too.",
                )
            }
            Op::Window(calls) => {
                let mut calls = calls.clone();
                calls.iter_mut().for_each(|call| {
                    call.partition
                        .extend(passed.iter().map(|key| key.expr.clone()))
                });
                (
                    over(Op::Window(calls)),
                    "The domain sinks below {}, which now partitions by it too.",
                )
            }
            Op::Sort(_) => (
                below(site, top.input()),
                "The order of a subquery's rows does not matter, so {} is dropped.",
            ),
            &Op::Limit { limit, offset } => (
                self.limit(site, limit, offset),
                "Each value of the domain needs a limit of its own, so {} becomes a filter on a row number.",
            ),
            Op::Join(join) => self.join(site, join),
            Op::SetOperation(set) => (
                self.set_operation(site, set),
                "Each input of {} gets a copy of the domain, whose columns it compares too.",
            ),
            Op::With(cte) => (self.with(site, cte), "The domain sinks into {}."),
            _ => (
                over(top.op.clone()),
                "The domain sinks below {}, which now finds the outer values in its input.",
            ),
        };
        self.cx.applied(&SINK, site, after, sentence, &[top])
    }

    /// `plan` dependent on another scan of the site's domain, and that scan's columns.
    pub(super) fn depend_on_copy(&mut self, site: &Plan, plan: &Plan) -> (Plan, Vec<ColumnId>) {
        let (domain, keys) = (site.input(), columns_of(site.input()));
        let Op::BufferScan(scan) = &domain.op else {
            unreachable!("a site's left input is its domain")
        };
        let copy = self.scan_domain(scan.buffer, &keys, domain.span);
        (self.depend(&copy, &keys, plan), columns_of(&copy))
    }

    fn join(&mut self, site: &Plan, join: &Join) -> (Plan, &'static str) {
        let (domain, top) = (&site.inputs[0], &site.inputs[1]);
        let (left, right) = (&top.inputs[0], &top.inputs[1]);
        let one_side = "The domain sinks into one side of {}, since the other does not need it.";
        if join.dependent {
            let sentence =
                "The domain sinks into the left of {}, where the nested subquery can read it too.";
            return (
                top.with_inputs([below(site, left), right.clone()]),
                sentence,
            );
        }
        // A side whose unmatched rows are kept must be repeated for each value of the domain.
        if !reads(right, domain.output()) && !matches!(join.kind, JoinKind::Right | JoinKind::Full)
        {
            return (
                top.with_inputs([below(site, left), right.clone()]),
                one_side,
            );
        }
        if !reads(left, domain.output()) && matches!(join.kind, JoinKind::Inner | JoinKind::Right) {
            return (
                top.with_inputs([left.clone(), below(site, right)]),
                one_side,
            );
        }
        let keys = columns_of(domain);
        let mut side = |input: &Plan, keeps_keys: bool| {
            if keeps_keys {
                (below(site, input), keys.clone())
            } else {
                self.depend_on_copy(site, input)
            }
        };
        let (left, left_keys) = side(left, !matches!(join.kind, JoinKind::Right | JoinKind::Full));
        let (right, right_keys) = side(right, join.kind == JoinKind::Right);
        let mut join = join.clone();
        join.conditions
            .splice(..0, self.same_values(&left_keys, &right_keys, site.span));
        let is_full = join.kind == JoinKind::Full;
        let mut after = Plan::new(top.id, top.span, Op::Join(join), [left, right]);
        if is_full {
            let either = |((&column, &a), &b): ((&ColumnId, &ColumnId), &ColumnId)| {
                let ids = &self.cx.ids;
                Assignment {
                    column,
                    expr: Expr::new(
                        ExprKind::Coalesce,
                        [ids.reference(a), ids.reference(b)],
                        ids[column].ty,
                    ),
                }
            };
            let items = top
                .output()
                .iter()
                .map(|column| self.cx.pass_through(column));
            let items = items
                .chain(keys.iter().zip(&left_keys).zip(&right_keys).map(either))
                .collect();
            let joined = after.map_exprs(&mut |expr| rename(expr, &keys, &left_keys));
            after = self.cx.node(Op::Project(items), [joined]);
        }
        (
            after,
            "Both sides of {} get a copy of the domain, and only rows for the same value of it can match.",
        )
    }

    fn limit(&mut self, site: &Plan, limit: Option<u64>, offset: u64) -> Plan {
        let (domain, top) = (&site.inputs[0], &site.inputs[1]);
        // The sort that decides which rows are first may lie below some projections and filters.
        let mut between = Vec::new();
        let mut input = top.input();
        while matches!(input.op, Op::Project(_) | Op::Filter(_) | Op::Limit { .. }) {
            between.push(input);
            input = input.input();
        }
        let (input, order) = match &input.op {
            Op::Sort(keys) if between.is_empty() => (input.input().clone(), keys.clone()),
            Op::Sort(keys) => {
                let mut needed = plan::ColumnSet::default();
                keys.iter()
                    .for_each(|key| needed.add_all(&key.expr.columns()));
                needed.remove_all(domain.output());
                let restack = |input: Plan, operator: &&Plan| {
                    let mut op = operator.op.clone();
                    if let Op::Project(items) = &mut op {
                        let missing = needed
                            .iter()
                            .filter(|&column| !operator.output().contains(column));
                        items.extend(missing.map(|column| self.cx.pass_through(column)));
                    }
                    Plan::new(operator.id, operator.span, op, [input])
                };
                (
                    between.iter().rev().fold(input.clone(), restack),
                    keys.clone(),
                )
            }
            _ => (top.input().clone(), Vec::new()),
        };
        let column = self.cx.new_column("row_number", DataType::BigInt);
        let call = WindowCall {
            column,
            function: WindowFunction::RowNumber,
            args: Vec::new(),
            distinct: false,
            filter: None,
            partition: domain
                .output()
                .iter()
                .map(|key| self.cx.ids.reference(key))
                .collect(),
            order,
            frame: Frame::default(),
        };
        let numbered = self.cx.node(Op::Window(vec![call]), [below(site, &input)]);
        let last = limit.map(|limit| (Comparison::LessOrEqual, limit.saturating_add(offset)));
        let bounds = last
            .into_iter()
            .chain((offset > 0).then_some((Comparison::Greater, offset)));
        let ids = &mut self.cx.ids;
        let predicates = bounds.map(|(comparison, bound)| {
            let bound = integer(bound.try_into().unwrap_or(i64::MAX), DataType::BigInt);
            let within = Expr::compare(comparison, ids.reference(column), bound);
            ids.predicate(within, top.span)
        });
        Plan::new(
            top.id,
            top.span,
            Op::Filter(predicates.collect()),
            [numbered],
        )
    }

    fn set_operation(&mut self, site: &Plan, set: &SetOperation) -> Plan {
        let (top, keys) = (&site.inputs[1], columns_of(site.input()));
        let (mut set, mut inputs) = (set.clone(), Vec::new());
        for (input, source) in top.inputs.iter().zip(&mut set.sources) {
            let input = match set.recursive {
                Some(buffer) => self.widen_scans(input, buffer, set.columns.len(), &keys),
                None => input.clone(),
            };
            let (input, mut copies) = self.depend_on_copy(site, &input);
            source.append(&mut copies);
            inputs.push(input);
        }
        set.columns.extend(keys);
        Plan::new(top.id, top.span, Op::SetOperation(set), inputs)
    }

    /// The empty grouping set gives a row even for a value of the domain that has no input. So such a value gets a
    /// row of padding, which no aggregate counts and no other set keeps.
    fn grouping_sets(&mut self, site: &Plan, aggregate: &Aggregate) -> Plan {
        let (top, keys) = (&site.inputs[1], columns_of(site.input()));
        let Aggregate {
            mut groups,
            mut aggregates,
            mut grouping_sets,
        } = aggregate.clone();
        let (mut input, mut kept) = (top.input().clone(), Vec::new());
        if let Some(sets) = &mut grouping_sets {
            for (number, set) in sets.sets.iter_mut().enumerate() {
                let is_this = Expr::compare(
                    Comparison::Equal,
                    self.cx.ids.reference(sets.id),
                    integer(number as i64, DataType::Integer),
                );
                kept.extend(set.is_empty().then_some(is_this));
                set.extend(groups.len()..groups.len() + keys.len());
            }
        }
        if !kept.is_empty() {
            let present = self.cx.new_column("present", DataType::Boolean);
            let mut columns = input.output().clone();
            columns.insert(present);
            input = self.cx.project(&columns, input, &|column| {
                (column == present).then(|| Expr::boolean(true))
            });
            let rows = self.cx.new_column("rows", DataType::BigInt);
            aggregates.push(AggregateCall::new(
                rows,
                AggregateFunction::CountStar,
                Vec::new(),
            ));
            for call in &mut aggregates {
                call.filter = Some(Expr::and(
                    [self.cx.ids.reference(present)]
                        .into_iter()
                        .chain(call.filter.take()),
                ));
            }
            kept.push(Expr::compare(
                Comparison::Greater,
                self.cx.ids.reference(rows),
                integer(0, DataType::BigInt),
            ));
        }
        let (mut input, copies) = self.depend_on_copy(site, &input);
        if !kept.is_empty() {
            input = input.with_op(Op::Join(Join {
                dependent: true,
                ..Join::new(JoinKind::Left, Vec::new())
            }));
        }
        groups.extend(keys.iter().map(|&key| self.cx.pass_through(key)));
        let grouped = Plan::new(
            top.id,
            top.span,
            Op::Aggregate(Aggregate {
                groups,
                aggregates,
                grouping_sets,
            }),
            [input],
        )
        .map_exprs(&mut |expr| rename(expr, &keys, &copies));
        let filters = (!kept.is_empty()).then(|| self.cx.ids.predicate(Expr::or(kept), top.span));
        self.cx.filter(filters.into_iter().collect(), grouped)
    }
}

/// The site's dependent join, now directly over `plan`.
pub(super) fn below(site: &Plan, plan: &Plan) -> Plan {
    site.with_inputs([site.input().clone(), plan.clone()])
}

fn integer(value: i64, ty: DataType) -> Expr {
    Expr::literal(Value::Int(value), ty)
}
