//! Chooses index scans and index joins on the finished plan, wherever the cost model finds them cheaper.

use plan::{ColumnId, Index, JoinKind, JoinMethod, Op, Plan, Side};

use super::indexes::value_of;
use super::{
    INDEX_JOIN, INDEX_SCAN, index_range, scan_under, usable_indexes, with_index, with_method,
};
use crate::Context;
use crate::cost::Operation;
use crate::decisions::Lookup;
use crate::estimate::PlanEstimator;
use crate::pipeline::{AboutRows, Mention};

pub fn choose(plan: &Plan, cx: &mut Context) -> Plan {
    Chooser {
        estimator: cx.estimator(plan),
        cx,
    }
    .visit(plan)
}

struct Chooser<'a, 'cx> {
    cx: &'a mut Context<'cx>,
    estimator: PlanEstimator<'cx>,
}

impl Chooser<'_, '_> {
    fn visit(&mut self, plan: &Plan) -> Plan {
        if let Some(joined) = self.index_join(plan) {
            return joined.with_inputs([self.visit(joined.input()), joined.inputs[1].clone()]);
        }
        self.index_scan(plan)
            .unwrap_or_else(|| plan.map_inputs(&mut |input| self.visit(input)))
    }

    /// Notes a lookup. If decisions are being repeated, the earlier one holds whatever it costs.
    fn takes(&mut self, mut lookup: Lookup) -> bool {
        if let Some(earlier) = self.cx.repeats {
            let taken = earlier.lookup_in(lookup.scan);
            lookup.is_taken = taken.is_some_and(|taken| taken.is_join == lookup.is_join);
        }
        let is_taken = lookup.is_taken;
        self.cx.findings.lookups.push(lookup);
        is_taken
    }

    fn index_join(&mut self, plan: &Plan) -> Option<Plan> {
        let join = plan.as_join()?;
        let keeps_inner = matches!(join.kind, JoinKind::Right | JoinKind::Full);
        if join.method != JoinMethod::Hash
            || join.build != Side::Right
            || keeps_inner
            || join.test.is_some()
        {
            return None;
        }
        let (left, right) = (&plan.inputs[0], &plan.inputs[1]);
        let (leaf, scan) = scan_under(right)?;
        let is_key = |column: &ColumnId| {
            let mut conditions = join.conditions.iter().map(|condition| &condition.expr);
            conditions.any(|condition| {
                plan.join_key(condition).is_some() && value_of(*column, condition).is_some()
            })
        };
        // The first of the indexes that start with the most keys.
        let depth = |index: &Index| scan.columns_at(&index.columns).take_while(is_key).count();
        let settings = self.cx.env.settings;
        let index = usable_indexes(&scan.table, settings)
            .into_iter()
            .rev()
            .max_by_key(depth)?;
        if depth(&index) == 0 {
            return None;
        }

        let [rows, probes, built] = [plan, left, right].map(|plan| self.estimator.rows(plan));
        let looking = Operation::IndexJoin { probes, rows }.cost(&settings.search);
        let hashing = Operation::HashJoin { probes, built }.cost(&settings.search);
        let lookup = Lookup {
            scan: leaf.id,
            alias: scan.alias.clone(),
            index: index.name.clone(),
            is_join: true,
            is_taken: looking < hashing,
            rows,
            cost: looking,
            other_cost: hashing,
        };
        if !self.takes(lookup) {
            let sentence =
                "Looking rows of {} up in {} would cost {}, and hashing costs {}, so {} hashes.";
            self.cx.declined(
                &INDEX_JOIN,
                plan,
                sentence,
                &[leaf, &index.name, &looking, &hashing, plan],
            );
            return None;
        }
        // The right side now gives only the rows that are fetched.
        let share = rows / built.max(f64::MIN_POSITIVE);
        let notes = &mut self.cx.findings.notes;
        right.walk(&mut |node| notes.set_rows(node.id, self.estimator.rows(node) * share));
        notes.set_rows(plan.id, rows);
        let right = right.edited(leaf.id, &mut |_| with_index(leaf, scan, &index));
        let joined =
            with_method(plan, join.clone(), JoinMethod::Index).with_inputs([left.clone(), right]);
        let sentence = "Looking {} up in {} costs {}. Reading and hashing {} would cost {}.";
        let mentions: [&dyn Mention; 5] =
            [&AboutRows(probes), &index.name, &looking, leaf, &hashing];
        Some(
            self.cx
                .applied(&INDEX_JOIN, plan, joined, sentence, &mentions),
        )
    }

    fn index_scan(&mut self, plan: &Plan) -> Option<Plan> {
        let (Op::Filter(filters), [leaf]) = (&plan.op, &plan.inputs[..]) else {
            return None;
        };
        let Op::Scan(scan) = &leaf.op else {
            return None;
        };
        let (all, settings) = (self.estimator.rows(leaf), self.cx.env.settings);
        let mut ranges = Vec::new();
        for index in usable_indexes(&scan.table, settings) {
            if let Some(range) = index_range(scan, &index, filters) {
                ranges.push((all * self.estimator.selectivity(leaf, &range), index));
            }
        }
        if let Some(taken) = self
            .cx
            .repeats
            .and_then(|earlier| earlier.lookup_in(leaf.id))
        {
            ranges.retain(|(_, index)| index.name == taken.index);
        }
        let (rows, index) = ranges.into_iter().min_by(|a, b| a.0.total_cmp(&b.0))?;

        let looking = Operation::IndexScan { rows }.cost(&settings.search);
        let scanning = Operation::Scan { rows: all }.cost(&settings.search);
        let mentions: [&dyn Mention; 5] =
            [&index.name, &AboutRows(rows), &looking, leaf, &scanning];
        let lookup = Lookup {
            scan: leaf.id,
            alias: scan.alias.clone(),
            index: index.name.clone(),
            is_join: false,
            is_taken: looking < scanning,
            rows,
            cost: looking,
            other_cost: scanning,
        };
        if !self.takes(lookup) {
            let sentence =
                "The index {} is not used: fetching {} would cost {}, and scanning {} costs {}.";
            self.cx.declined(&INDEX_SCAN, plan, sentence, &mentions);
            return None;
        }
        let notes = &mut self.cx.findings.notes;
        notes.set_rows(leaf.id, rows);
        notes.set_rows(plan.id, self.estimator.rows(plan));
        let indexed = plan.with_inputs([with_index(leaf, scan, &index)]);
        let sentence = "The index {} fetches {}, which costs {}. Scanning {} would cost {}.";
        Some(
            self.cx
                .applied(&INDEX_SCAN, plan, indexed, sentence, &mentions),
        )
    }
}
