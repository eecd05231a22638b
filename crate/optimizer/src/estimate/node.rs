//! The rows of each kind of operator.

use std::rc::Rc;

use plan::caption::number;
use plan::{
    Aggregate, BufferId, ColumnId, Comparison, Domain, Expr, Join, JoinKind, Op, Plan, SetKind,
    SetOperation, same_name,
};

use super::column::Scope;
use super::condition::constant;
use super::filter::{FilteredTable, filtered_scan};
use super::join::Joins;
use super::why::joined;
use super::{Figure, PlanEstimator, duckdb};

/// PostgreSQL's guess at how often a recursive CTE repeats.
const RECURSIONS: f64 = 10.0;

pub struct Estimate<'a> {
    pub rows: Figure,
    /// For a scan under nothing but filters.
    pub table: Option<Rc<FilteredTable<'a>>>,
}

/// What a buffer holds: these columns of this plan, perhaps without duplicates.
pub struct Buffer<'p> {
    pub plan: &'p Plan,
    pub columns: &'p [ColumnId],
    pub distinct: bool,
}

fn buffer_of(plan: &Plan, id: BufferId) -> Option<Buffer<'_>> {
    let (columns, distinct) = match &plan.op {
        Op::With(cte) if cte.buffer == id => (&cte.columns, false),
        Op::SetOperation(set) if set.recursive == Some(id) => (&set.sources[0], false),
        Op::Join(join) => (
            &join
                .domain
                .as_ref()
                .filter(|domain| domain.buffer == id)?
                .columns,
            true,
        ),
        _ => return None,
    };
    Some(Buffer {
        plan: plan.input(),
        columns,
        distinct,
    })
}

impl<'a> PlanEstimator<'a> {
    pub(super) fn estimate(&self, plan: &Plan) -> Rc<Estimate<'a>> {
        if let Some((_, estimate)) = self
            .known
            .borrow()
            .get(&plan.id)
            .filter(|known| known.0.same(plan))
        {
            return estimate.clone();
        }
        let estimate = match filtered_scan(plan) {
            Some(scan) => {
                // A stated cardinality is of the filtered table, so the scan below keeps all its rows.
                if let Some(below) = plan.inputs.first().filter(|input| input.inputs.is_empty()) {
                    let rows = self
                        .stored_rows(scan)
                        .named(|| scan.alias.to_string())
                        .at(below.span);
                    self.remember(below, Estimate { rows, table: None });
                }
                let table = self.filter_table(plan, scan);
                Estimate {
                    rows: table.rows.clone(),
                    table: Some(table),
                }
            }
            None => Estimate {
                rows: self.operator(plan).at(plan.span),
                table: None,
            },
        };
        self.remember(plan, estimate)
    }

    fn remember(&self, plan: &Plan, estimate: Estimate<'a>) -> Rc<Estimate<'a>> {
        let estimate = Rc::new(estimate);
        self.known
            .borrow_mut()
            .insert(plan.id, (plan.clone(), estimate.clone()));
        estimate
    }

    /// An input's rows, as the search settled them if it did.
    pub(super) fn input_rows(&self, plan: &Plan) -> Figure {
        let own = || self.estimate(plan).rows.clone();
        match self
            .notes
            .rows(plan.id)
            .filter(|_| filtered_scan(plan).is_none())
        {
            // An explanation goes on into the join, as long as it arrives at the search's own number.
            Some(rows) if self.names.is_some() && (own().value - rows).abs() <= 1e-9 * rows => {
                own().exactly(rows)
            }
            Some(rows) => self
                .figure(rows, "", || "as the join search found".into())
                .named(|| plan.title()),
            None => own(),
        }
    }

    pub(super) fn buffer(&self, id: BufferId) -> Option<Buffer<'_>> {
        buffer_of(
            self.root.find(&mut |plan| buffer_of(plan, id).is_some())?,
            id,
        )
    }

    pub(super) fn rounded(&self, figure: Figure) -> Figure {
        // 10,000 × 0.01 × 0.03 is 3 to anyone who checks it.
        let whole = figure.value.round();
        let figure = if (figure.value - whole).abs() < 1e-13 * whole {
            figure.exactly(whole)
        } else {
            figure
        };
        let rows = self.env.settings.estimate.rounding.apply(figure.value);
        figure.then(rows, || "rounded".into())
    }

    pub(super) fn stated_rows(&self, alias: &str) -> Option<f64> {
        let stated = &self.env.statistics.cardinalities;
        let bit = stated
            .aliases
            .iter()
            .position(|known| same_name(known, alias))?;
        stated
            .entries
            .iter()
            .rfind(|entry| entry.relations == 1 << bit)
            .map(|entry| entry.rows)
    }

    pub(super) fn overridden(&self, rows: f64, estimate: Figure) -> Figure {
        self.figure(rows, "", || "as stated".into())
            .from([&estimate.named(|| "without that".into())])
    }

    fn operator(&self, plan: &Plan) -> Figure {
        let input = || self.input_rows(plan.input());
        let figure = match &plan.op {
            Op::Scan(scan) => self.stored_rows(scan),
            Op::Join(
                join @ Join {
                    kind: JoinKind::Inner,
                    domain: Some(domain),
                    ..
                },
            ) if self.rules.combined() => self.domain_join(plan, join, domain),
            Op::Join(_) => {
                let joins = Joins::under(plan);
                return self
                    .prepare(&joins)
                    .figure(u64::MAX >> (64 - joins.relations.len()), self);
            }
            Op::With(_) => return self.input_rows(&plan.inputs[1]),
            Op::Values { rows, .. } => {
                self.figure(rows.len() as f64, "", || "the rows written".into())
            }
            Op::Series {
                start,
                stop,
                step,
                inclusive,
                ..
            } => self.series([start, stop, step], *inclusive),
            Op::Filter(predicates) => {
                let exprs: Vec<&Expr> =
                    predicates.iter().map(|predicate| &predicate.expr).collect();
                let keeps = match self.rules.duckdb() {
                    true => self.duckdb_default(),
                    false => self.conjunction(Scope::Inputs(&[plan.input()]), &exprs),
                };
                let parts = [input(), keeps];
                self.rounded(
                    self.figure(parts[0].value * parts[1].value, "", || {
                        joined(&parts, " × ")
                    })
                    .from(&parts),
                )
            }
            Op::Aggregate(aggregate) => self.aggregate(plan.input(), aggregate),
            Op::Limit { limit, offset } => self.limit(input(), *limit, *offset),
            Op::TopN {
                keys,
                limit,
                partition: partition @ 1..,
                ..
            } => {
                let keys: Vec<&Expr> = keys[..*partition].iter().map(|key| &key.expr).collect();
                let (rows, groups) = (
                    input(),
                    self.groups(plan.input(), &keys).named(|| "groups".into()),
                );
                let arithmetic = || {
                    format!(
                        "min({}, {} × {limit})",
                        number(rows.value),
                        number(groups.value)
                    )
                };
                self.figure(rows.value.min(groups.value * *limit as f64), "", arithmetic)
                    .from([&rows, &groups])
            }
            Op::TopN { limit, offset, .. } => self.limit(input(), Some(*limit), *offset),
            Op::SetOperation(set) => self.set_operation(plan, set),
            Op::BufferScan(scan) => match self.buffer(scan.buffer) {
                Some(buffer) if buffer.distinct => {
                    self.distinct_columns(buffer.plan, buffer.columns)
                }
                Some(buffer) => return self.input_rows(buffer.plan),
                None => self.figure(self.env.settings.estimate.default_rows, "", || {
                    "default".into()
                }),
            },
            _ => return input(),
        };
        figure.named(|| plan.title())
    }

    /// The right input was computed from the left's own distinct values, so each of its rows finds them again.
    fn domain_join(&self, plan: &Plan, join: &Join, domain: &Domain) -> Figure {
        let inputs = [&plan.inputs[0], &plan.inputs[1]];
        let rejoins = |expr: &Expr| {
            let Some((Comparison::NotDistinct, a, b)) = expr.as_comparison() else {
                return false;
            };
            [a, b].iter().any(|side| {
                side.as_column()
                    .is_some_and(|column| domain.columns.contains(&column))
            })
        };
        let others = join
            .conditions
            .iter()
            .map(|condition| &condition.expr)
            .filter(|expr| !rejoins(expr));
        let mut parts: Vec<Figure> = inputs.iter().map(|input| self.input_rows(input)).collect();
        parts.extend(others.map(|expr| self.keeps(&inputs, expr)));
        let values = self
            .distinct_columns(inputs[0], &domain.columns)
            .named(|| "the domain".into());
        let product: f64 = parts.iter().map(|part| part.value).product();
        let rows = if values.value > 0.0 {
            product / values.value
        } else {
            0.0
        };
        let arithmetic = || format!("{} ÷ {}", joined(&parts, " × "), number(values.value));
        let figure = self.figure(rows, "The domain's values are equally common.", arithmetic);
        self.rounded(figure.from(parts.iter().chain([&values])))
    }

    fn series(&self, bounds: [&Expr; 3], inclusive: bool) -> Figure {
        let steps = match bounds.map(|bound| constant(bound)?.as_f64()) {
            [Some(start), Some(stop), Some(step)] if step != 0.0 => (stop - start) / step,
            _ => {
                return self.figure(self.env.settings.estimate.default_rows, "", || {
                    "default".into()
                });
            }
        };
        self.figure(
            if inclusive {
                steps.floor() + 1.0
            } else {
                steps.ceil()
            },
            "",
            || "the steps to its end".into(),
        )
    }

    fn limit(&self, input: Figure, limit: Option<u64>, offset: u64) -> Figure {
        let left = (input.value - offset as f64).max(0.0);
        let arithmetic = || {
            let rows = if offset > 0 {
                format!("{} − {offset}", number(input.value))
            } else {
                number(input.value)
            };
            limit.map_or(rows.clone(), |limit| format!("min({rows}, {limit})"))
        };
        self.figure(
            limit.map_or(left, |limit| left.min(limit as f64)),
            "",
            arithmetic,
        )
        .from([&input])
    }

    fn aggregate(&self, input: &Plan, aggregate: &Aggregate) -> Figure {
        let keys = |set: &mut dyn Iterator<Item = usize>| {
            self.groups(
                input,
                &set.map(|at| &aggregate.groups[at].expr).collect::<Vec<_>>(),
            )
        };
        let Some(sets) = &aggregate.grouping_sets else {
            return keys(&mut (0..aggregate.groups.len()));
        };
        let parts: Vec<_> = sets
            .sets
            .iter()
            .map(|set| keys(&mut set.iter().copied()).named(|| "a grouping set".into()))
            .collect();
        self.figure(parts.iter().map(|part| part.value).sum(), "", || {
            joined(&parts, " + ")
        })
        .from(&parts)
    }

    fn distinct_columns(&self, input: &Plan, columns: &[ColumnId]) -> Figure {
        // Only identities matter to the count of groups, so any type will do.
        let keys: Vec<Expr> = columns
            .iter()
            .map(|&id| Expr::column(id, plan::DataType::UNKNOWN))
            .collect();
        self.groups(input, &keys.iter().collect::<Vec<_>>())
    }

    fn set_operation(&self, plan: &Plan, set: &SetOperation) -> Figure {
        let whole =
            set.all || self.rules.duckdb() || self.rules.postgres() && set.kind == SetKind::Union;
        let side = |(input, columns): (&Plan, &Vec<ColumnId>)| match whole {
            true => self.input_rows(input),
            false => self
                .distinct_columns(input, columns)
                .named(|| "distinct rows".into()),
        };
        let parts: Vec<Figure> = plan.inputs.iter().zip(&set.sources).map(side).collect();
        let rows = || parts.iter().map(|part| part.value);
        let figure = match set.kind {
            SetKind::Union if set.recursive.is_some() => {
                let rows = parts[0].value + RECURSIONS * rows().skip(1).sum::<f64>();
                self.figure(rows, "It repeats ten times.", || joined(&parts, " + 10 × "))
            }
            SetKind::Union => self.figure(rows().sum(), "", || joined(&parts, " + ")),
            SetKind::Intersect => self.figure(
                rows().fold(f64::MAX, f64::min),
                "The smaller input lies within the larger.",
                || format!("min({})", joined(&parts, ", ")),
            ),
            SetKind::Except => self.figure(parts[0].value, "Nothing is taken away.", || {
                "the left input".into()
            }),
        };
        figure.from(&parts)
    }

    pub(super) fn duckdb_default(&self) -> Figure {
        self.figure(
            duckdb::DEFAULT_SELECTIVITY,
            "DuckDB keeps a fifth, whatever the condition.",
            || "default".into(),
        )
        .named(|| "condition".into())
    }
}
