//! Index scans and index joins under the `hash` cost model, which gives a lookup a weight.
//!
//! The search prices index joins so that it can order for them. This pass then makes the same
//! comparison on the finished plan, and changes the operators.

use plan::{
    ColumnId, Comparison, Expr, Index, Join, JoinKind, JoinMethod, Op, Plan, Result, Scan, Side,
    Table,
};
use search::RelSet;

use crate::estimate::PlanEstimator;
use crate::fork::JoinBlock;
use crate::pipeline::rules;
use crate::settings::{CostKind, Indexes};
use crate::{Context, Settings};

rules! {
    INDEX_SCAN = "index_scan": "σa=1(A) → σa=1(A by index on a)",
    INDEX_JOIN = "index_join": "A ⋈ B → for each row of A, look up B",
    ACCESS_PATH = "access_path": "A → A by the index that the search chose",
    JOIN_METHOD = "join_method": "A ⋈ B → A ⋈ B by the method that the search chose",
    SORT_AVOIDED = "sort_avoided": "sort(A) → A, if A is in that order",
}

/// The indexes that plans may use. Those of keys are named as PostgreSQL names them.
pub fn usable(table: &Table, settings: &Settings) -> Vec<Index> {
    let on = |columns: &[usize], suffix: &str| {
        let names = columns
            .iter()
            .filter(|_| suffix != "pkey")
            .map(|&at| format!("_{}", table.columns[at].name));
        Index {
            name: format!("{}{}_{suffix}", table.name, names.collect::<String>()).into(),
            columns: columns.to_vec(),
        }
    };
    let mut indexes = Vec::new();
    if settings.search.indexes >= Indexes::Primary {
        indexes.extend(table.indexes.iter().cloned());
        indexes.extend(table.primary_key.iter().map(|key| on(key, "pkey")));
        indexes.extend(table.unique.iter().map(|key| on(key, "key")));
    }
    if settings.search.indexes >= Indexes::Foreign {
        indexes.extend(
            table
                .foreign_keys
                .iter()
                .map(|key| on(&key.columns, "fkey")),
        );
    }
    indexes
}

/// The scan under a relation whose rows can be fetched one by one.
pub(crate) fn scan_under(plan: &Plan) -> Option<(&Plan, &Scan)> {
    match &plan.op {
        Op::Scan(scan) => Some((plan, scan)),
        Op::Filter(_) => scan_under(plan.input()),
        Op::Project(items) if items.iter().all(|item| item.is_pass_through()) => {
            scan_under(plan.input())
        }
        _ => None,
    }
}

fn equated_columns(expr: &Expr) -> impl Iterator<Item = (ColumnId, &Expr)> {
    let sides = expr
        .as_comparison()
        .filter(|(comparison, ..)| *comparison == Comparison::Equal);
    sides
        .into_iter()
        .flat_map(|(_, a, b)| [(a, b), (b, a)])
        .filter_map(|(a, b)| Some((a.as_column()?, b)))
}

/// For each relation of a block, those whose keys can be looked up in one of its indexes.
pub(crate) fn lookups(block: &JoinBlock, settings: &Settings) -> Vec<RelSet> {
    if settings.search.cost_model != CostKind::Hash {
        return Vec::new();
    }
    let inner = block
        .predicates
        .iter()
        .filter(|predicate| !predicate.held)
        .map(|predicate| &predicate.predicate);
    let written = inner.chain(
        block
            .operators
            .iter()
            .flat_map(|operator| operator.node.op.predicates()),
    );
    let equalities: Vec<_> = written
        .flat_map(|predicate| equated_columns(&predicate.expr))
        .collect();
    let sources = |column: ColumnId| {
        let others = equalities
            .iter()
            .filter(|(own, _)| *own == column)
            .map(|(_, other)| other.columns());
        let single = others
            .filter(|columns| columns.len() == 1)
            .filter_map(|columns| block.relation_of(columns.iter().next()?));
        let classes = block
            .classes
            .iter()
            .filter(|class| class.members.iter().any(|member| member.column == column));
        single
            .map(RelSet::single)
            .chain(classes.map(|class| class.relations))
            .fold(RelSet::EMPTY, |a, b| a | b)
    };
    let of = |relation: &crate::fork::Relation| {
        let Some((_, scan)) = scan_under(&relation.plan) else {
            return RelSet::EMPTY;
        };
        let indexes = usable(&scan.table, settings);
        let leading = indexes
            .iter()
            .filter_map(|index| scan.columns_at(&index.columns).next());
        leading.fold(RelSet::EMPTY, |found, column| found | sources(column))
    };
    block.relations.iter().map(of).collect()
}

pub fn run(plan: &Plan, cx: &mut Context) -> Result<Plan> {
    Ok(match cx.env.settings.search.cost_model {
        CostKind::Cout => plan.clone(),
        CostKind::Hash => Chooser {
            estimator: cx.estimator(plan),
            cx,
        }
        .visit(plan),
        CostKind::PageIo => crate::page_io::apply(plan, cx),
    })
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

    fn index_join(&mut self, plan: &Plan) -> Option<Plan> {
        let join = plan
            .as_join()
            .filter(|join| join.method == JoinMethod::Hash && join.build == Side::Right)?;
        let [left, right] = &plan.inputs[..] else {
            return None;
        };
        let (leaf, scan) = scan_under(right).filter(|_| {
            !matches!(join.kind, JoinKind::Right | JoinKind::Full) && join.test.is_none()
        })?;
        let is_key = |column: &ColumnId| {
            let keys = join
                .conditions
                .iter()
                .filter(|condition| plan.join_key(&condition.expr).is_some());
            keys.flat_map(|condition| equated_columns(&condition.expr))
                .any(|(own, _)| own == *column)
        };
        let depth = |index: &Index| scan.columns_at(&index.columns).take_while(is_key).count();
        let indexes = usable(&scan.table, self.cx.env.settings).into_iter().rev();
        let index = indexes.max_by_key(depth).filter(|index| depth(index) > 0)?;

        let [rows, probes, built] = [plan, left, right].map(|plan| self.estimator.rows(plan));
        let model = self.cx.env.settings.search.cost();
        let (looking, hashing) = (
            model.index_join(probes, rows),
            model.probe * probes + model.build * built,
        );
        if looking >= hashing {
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
        right.walk(&mut |node| {
            self.cx
                .findings
                .notes
                .set_rows(node.id, self.estimator.rows(node) * share);
        });
        self.cx.findings.notes.set_rows(plan.id, rows);
        let name = index.name.clone();
        let indexed = leaf.with_op(Op::Scan(Scan {
            index: Some(index),
            ..scan.clone()
        }));
        let right = right.transform_up(&mut |node| {
            if node.id == leaf.id {
                indexed.clone()
            } else {
                node
            }
        });
        let op = Op::Join(Join {
            method: JoinMethod::Index,
            ..join.clone()
        });
        let sentence = "Each of {} rows is looked up in {}, which costs {}. Reading and hashing {} would cost {}.";
        let joined = plan.with_op(op).with_inputs([left.clone(), right]);
        Some(self.cx.applied(
            &INDEX_JOIN,
            plan,
            joined,
            sentence,
            &[&probes, &name, &looking, leaf, &hashing],
        ))
    }

    fn index_scan(&mut self, plan: &Plan) -> Option<Plan> {
        let (Op::Filter(_), [leaf]) = (&plan.op, &plan.inputs[..]) else {
            return None;
        };
        let Op::Scan(scan) = &leaf.op else {
            return None;
        };
        let all = self.estimator.rows(leaf);
        let ranges = usable(&scan.table, self.cx.env.settings)
            .into_iter()
            .filter_map(|index| {
                let bounds: Vec<Expr> = scan
                    .bounds(&index, plan.op.predicates())
                    .into_iter()
                    .map(|(_, p)| p.expr.clone())
                    .collect();
                (!bounds.is_empty()).then(|| {
                    (
                        all * self.estimator.selectivity(leaf, &Expr::and(bounds)),
                        index,
                    )
                })
            });
        let (rows, index) = ranges.min_by(|a, b| a.0.total_cmp(&b.0))?;
        let model = self.cx.env.settings.search.cost();
        let (looking, scanning) = (model.index_join(1.0, rows), model.probe * all);
        let name = index.name.clone();
        let mentions: [&dyn crate::pipeline::Mention; 5] =
            [&name, &rows, &looking, leaf, &scanning];
        if looking >= scanning {
            let sentence = "The index {} is not used: fetching {} rows would cost {}, and scanning {} costs {}.";
            self.cx.declined(&INDEX_SCAN, plan, sentence, &mentions);
            return None;
        }
        self.cx.findings.notes.set_rows(leaf.id, rows);
        self.cx
            .findings
            .notes
            .set_rows(plan.id, self.estimator.rows(plan));
        let indexed = plan.with_inputs([leaf.with_op(Op::Scan(Scan {
            index: Some(index),
            ..scan.clone()
        }))]);
        let sentence =
            "The index {} fetches about {} rows, which costs {}. Scanning {} would cost {}.";
        Some(
            self.cx
                .applied(&INDEX_SCAN, plan, indexed, sentence, &mentions),
        )
    }
}
