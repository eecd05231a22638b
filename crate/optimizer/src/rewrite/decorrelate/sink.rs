//! One step of `D ⋈dep op(…)`: the operator moves above the dependent join, and keeps the domain's values apart.

use plan::{
    Aggregate, AggregateCall, AggregateFunction, Assignment, ColumnId, ColumnInfo, Comparison,
    DataType, Expr, Frame, Join, JoinKind, Op, Plan, SetOperation, Side, SortKey, WindowCall,
    WindowFunction,
};

use super::{Decorrelator, SINK, columns_of, dependent_join, depends_on};
use crate::properties::columns::{difference, reads};
use crate::rewrite::build::{coalesce, in_place_of, integer, rename, with_input, with_predicates};

impl Decorrelator<'_, '_> {
    /// `site` is the dependent join `D ⋈dep op(…)`.
    pub(super) fn sink(&mut self, site: &Plan) -> Plan {
        let (domain, top) = (&site.inputs[0], &site.inputs[1]);
        let (after, sentence);
        match &top.op {
            Op::Aggregate(aggregate) if aggregate.grouping_sets.is_some() => {
                after = self.grouping_sets(site, aggregate);
                sentence = "The domain sinks below {}, and joins every one of its grouping sets.";
            }
            Op::Sort(_) => {
                after = below(site, top.input());
                sentence = "The order of a subquery's rows does not matter, so {} is dropped.";
            }
            &Op::Limit { limit, offset } => {
                after = self.limit(site, limit, offset);
                sentence = "Each value of the domain needs a limit of its own, so {} becomes a filter on a row number.";
            }
            Op::Join(join) => (after, sentence) = self.join(site, join),
            Op::SetOperation(set) => {
                after = self.set_operation(site, set);
                sentence =
                    "Each input of {} gets a copy of the domain, whose columns it compares too.";
            }
            Op::With(cte) => {
                (after, sentence) = (self.with(site, cte), "The domain sinks into {}.")
            }
            op => {
                let mut op = op.clone();
                sentence = add_keys(&mut op, self.cx.pass_all(domain.output()));
                after = in_place_of(top, op, [below(site, top.input())]);
            }
        }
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
        let into = |side: usize| with_input(top, side, below(site, &top.inputs[side]));
        if join.dependent {
            let sentence =
                "The domain sinks into the left of {}, where the nested subquery can read it too.";
            return (into(0), sentence);
        }
        // A side whose unmatched rows are kept must be repeated for each value of the domain.
        let one_side = "The domain sinks into one side of {}, since the other does not need it.";
        if !depends_on(right, domain.output()) && !join.kind.pads(Side::Left) {
            return (into(0), one_side);
        }
        if !depends_on(left, domain.output())
            && matches!(join.kind, JoinKind::Inner | JoinKind::Right)
        {
            return (into(1), one_side);
        }
        // The domain's own columns go to a side that is never padded.
        let keys = columns_of(domain);
        let original = |input: &Plan| (below(site, input), keys.clone());
        let ((left, left_keys), (right, right_keys)) = match join.kind {
            JoinKind::Full => (
                self.depend_on_copy(site, left),
                self.depend_on_copy(site, right),
            ),
            JoinKind::Right => (self.depend_on_copy(site, left), original(right)),
            _ => (original(left), self.depend_on_copy(site, right)),
        };
        let mut conditions = self.same_values(&left_keys, &right_keys, site.span);
        conditions.extend_from_slice(&join.conditions);
        let mut after = with_predicates(top, conditions).with_inputs([left, right]);
        if join.kind == JoinKind::Full {
            let mut items = self.cx.pass_all(top.output());
            for (position, &column) in keys.iter().enumerate() {
                let [a, b] = [left_keys[position], right_keys[position]];
                let expr = coalesce(self.cx.ids.reference(a), self.cx.ids.reference(b));
                items.push(Assignment { column, expr });
            }
            let joined = after.map_exprs(&mut |expr| rename(expr, &keys, &left_keys));
            after = self.cx.node(Op::Project(items), [joined]);
        }
        let sentence = "Both sides of {} get a copy of the domain, and only rows for the same value of it can match.";
        (after, sentence)
    }

    fn limit(&mut self, site: &Plan, limit: Option<u64>, offset: u64) -> Plan {
        let (domain, top) = (&site.inputs[0], &site.inputs[1]);
        let (input, order) = self.with_order(top.input(), domain);
        let ids = &mut self.cx.ids;
        let column = ids.column(ColumnInfo::computed("row_number", DataType::BigInt));
        let mut predicates = Vec::new();
        let mut require = |comparison, bound: u64| {
            let bound = integer(bound.try_into().unwrap_or(i64::MAX), DataType::BigInt);
            let test = Expr::compare(comparison, ids.reference(column), bound);
            predicates.push(ids.predicate(test, top.span));
        };
        if let Some(limit) = limit {
            require(Comparison::LessOrEqual, limit.saturating_add(offset));
        }
        if offset > 0 {
            require(Comparison::Greater, offset);
        }
        let call = WindowCall {
            column,
            function: WindowFunction::RowNumber,
            args: Vec::new(),
            distinct: false,
            filter: None,
            partition: domain.output().iter().map(|id| ids.reference(id)).collect(),
            order,
            frame: Frame::default(),
        };
        let numbered = self.cx.node(Op::Window(vec![call]), [below(site, &input)]);
        in_place_of(top, Op::Filter(predicates), [numbered])
    }

    /// A limit's input, and the keys of the sort that decides which of its rows are first. That sort may lie
    /// below some projections, which then pass on what the keys read.
    fn with_order(&self, input: &Plan, domain: &Plan) -> (Plan, Vec<SortKey>) {
        let (mut sort, mut between) = (input, Vec::new());
        while matches!(sort.op, Op::Project(_) | Op::Filter(_) | Op::Limit { .. }) {
            between.push(sort);
            sort = sort.input();
        }
        let Op::Sort(keys) = &sort.op else {
            return (input.clone(), Vec::new());
        };
        if between.is_empty() {
            return (sort.input().clone(), keys.clone());
        }
        let needed = difference(&reads(sort), domain.output());
        let mut input = sort.clone();
        for operator in between.into_iter().rev() {
            let mut op = operator.op.clone();
            if let Op::Project(items) = &mut op {
                items.extend(self.cx.pass_all(&difference(&needed, operator.output())));
            }
            input = in_place_of(operator, op, [input]);
        }
        (input, keys.clone())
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
        in_place_of(top, Op::SetOperation(set), inputs)
    }

    /// The empty grouping set gives a row even for a value of the domain that has no input. So such a value gets a
    /// row of padding, which no aggregate counts and no other set keeps.
    fn grouping_sets(&mut self, site: &Plan, aggregate: &Aggregate) -> Plan {
        let (top, keys) = (&site.inputs[1], columns_of(site.input()));
        let (mut aggregate, cx) = (aggregate.clone(), &mut *self.cx);
        // A row of the result stays if it passes any of these.
        let mut kept = Vec::new();
        if let Some(sets) = &mut aggregate.grouping_sets {
            let first_key = aggregate.groups.len();
            for (number, set) in sets.sets.iter_mut().enumerate() {
                if set.is_empty() {
                    let number = integer(number as i64, DataType::Integer);
                    let id = cx.ids.reference(sets.id);
                    kept.push(Expr::compare(Comparison::Equal, id, number));
                }
                set.extend(first_key..first_key + keys.len());
            }
        }
        aggregate.groups.extend(cx.pass_all(site.input().output()));
        let needs_padding = !kept.is_empty();
        let mut input = top.input().clone();
        if needs_padding {
            let present = cx.new_column("present", DataType::Boolean);
            input = cx.append(&input, present, Expr::boolean(true));
            let rows = cx.new_column("rows", DataType::BigInt);
            let count = AggregateCall::new(rows, AggregateFunction::CountStar, Vec::new());
            aggregate.aggregates.push(count);
            for call in &mut aggregate.aggregates {
                let own = call.filter.take();
                call.filter = Some(Expr::and(
                    [cx.ids.reference(present)].into_iter().chain(own),
                ));
            }
            let (rows, zero) = (cx.ids.reference(rows), integer(0, DataType::BigInt));
            kept.push(Expr::compare(Comparison::Greater, rows, zero));
        }
        let (mut input, copies) = self.depend_on_copy(site, &input);
        let mut filters = Vec::new();
        if needs_padding {
            input = input.with_op(dependent_join(JoinKind::Left));
            filters.push(self.cx.ids.predicate(Expr::or(kept), top.span));
        }
        let grouped = in_place_of(top, Op::Aggregate(aggregate), [input])
            .map_exprs(&mut |expr| rename(expr, &keys, &copies));
        self.cx.filter(filters, grouped)
    }
}

/// The site's dependent join, now directly over `plan`.
pub(super) fn below(site: &Plan, plan: &Plan) -> Plan {
    site.with_inputs([site.input().clone(), plan.clone()])
}

/// Makes an operator with one input keep the domain's `keys` apart. Returns the sentence that says how.
fn add_keys(op: &mut Op, keys: Vec<Assignment>) -> &'static str {
    match op {
        Op::Project(items) => {
            items.extend(keys);
            "The domain sinks below {}, which passes its columns on."
        }
        Op::Aggregate(aggregate) => {
            aggregate.groups.extend(keys);
            "The domain sinks below {}, which now groups by it too."
        }
        Op::Window(calls) => {
            for call in calls {
                call.partition
                    .extend(keys.iter().map(|key| key.expr.clone()));
            }
            "The domain sinks below {}, which now partitions by it too."
        }
        _ => "The domain sinks below {}, which now finds the outer values in its input.",
    }
}
