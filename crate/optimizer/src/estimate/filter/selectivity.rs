//! What a condition keeps, by formula. With histograms, common values and null fractions these are
//! PostgreSQL's formulas; without them they reduce to the textbook's.

use plan::caption::number;
use plan::{Comparison, Expr, Plan, Value};
use smallvec::SmallVec;

use super::range::Bound;
use crate::estimate::column::{Column, Scope, plain_column};
use crate::estimate::condition::{Condition, constant, is_equality, is_lower_bound, is_range};
use crate::estimate::why::joined;
use crate::estimate::{Figure, PlanEstimator};
use crate::settings::Model;

pub const UNKNOWN: &str = "Nothing is known that would say, so this is a default.";
/// PostgreSQL's guess at the distinct values of a column without statistics.
pub const POSTGRES_DISTINCT: f64 = 200.0;
pub const POSTGRES_EQUALITY: f64 = 0.005;
const TEXTBOOK_EQUALITY: f64 = 0.1;

/// The tightest lower and upper bound so far.
type Ends<'e> = [Option<Bound<'e>>; 2];

impl PlanEstimator<'_> {
    pub(in crate::estimate) fn keeps(&self, inputs: &[&Plan], expr: &Expr) -> Figure {
        self.conjunction(
            Scope::Inputs(inputs),
            &expr.conjuncts().iter().collect::<Vec<_>>(),
        )
    }

    /// Bounds on one operand make one range; everything else multiplies.
    pub(in crate::estimate) fn conjunction(&self, scope: Scope, exprs: &[&Expr]) -> Figure {
        let mut ranges: SmallVec<[(&Expr, Ends); 1]> = SmallVec::new();
        let mut factors: SmallVec<[Figure; 2]> = SmallVec::new();
        for &expr in exprs {
            let condition = Condition::of(expr);
            let figure = self.shaped(scope, expr, &condition);
            let Condition::Compare(operand, comparison, _) = condition else {
                factors.push(figure);
                continue;
            };
            if !is_range(comparison) {
                factors.push(figure);
                continue;
            }
            let at = ranges
                .iter()
                .position(|range| range.0 == operand)
                .unwrap_or_else(|| {
                    ranges.push((operand, [None, None]));
                    ranges.len() - 1
                });
            let tightest = &mut ranges[at].1[usize::from(!is_lower_bound(comparison))];
            if tightest
                .as_ref()
                .is_none_or(|known| figure.value < known.1.value)
            {
                *tightest = Some((expr, figure));
            }
        }
        for (operand, bounds) in ranges {
            factors.extend(match bounds {
                [Some(low), Some(high)] => {
                    Some(self.closed_range(&self.operand(scope, operand), low, high))
                }
                [low, high] => low.or(high).map(|bound| bound.1),
            });
        }
        if factors.len() == 1 {
            return factors.remove(0);
        }
        let product = factors.iter().map(|factor| factor.value).product();
        self.figure(product, "The conditions are independent.", || {
            joined(&factors, " × ")
        })
        .from(&factors)
    }

    fn condition(&self, scope: Scope, expr: &Expr) -> Figure {
        self.shaped(scope, expr, &Condition::of(expr))
    }

    fn shaped(&self, scope: Scope, expr: &Expr, condition: &Condition) -> Figure {
        let column = |operand| self.operand(scope, operand);
        let figure = match *condition {
            Condition::Constant(holds) => self.figure(f64::from(holds), "", || {
                format!("{} true", if holds { "always" } else { "never" })
            }),
            Condition::Compare(operand, comparison, ref value) => {
                self.comparison(&column(operand), operand, comparison, value.as_ref())
            }
            Condition::Between(left, comparison, right) => {
                self.two_columns(scope, &column(left), comparison, &column(right))
            }
            Condition::In(operand, items) => self.in_list(&column(operand), items),
            Condition::Null(operand) => self.null(&column(operand)),
            Condition::NotNull(operand) => self.complement(self.null(&column(operand)), 0.0),
            Condition::Like(operand, ref pattern) => {
                self.like(&column(operand), operand, expr, pattern)
            }
            Condition::Not(inner) => self.negation(scope, inner),
            Condition::And(operands) => {
                self.conjunction(scope, &operands.iter().collect::<Vec<_>>())
            }
            Condition::Or(operands) => self.disjunction(scope, operands),
            Condition::Other => self.default(self.env.settings.estimate.default_other.0),
        };
        let computed = match *condition {
            Condition::Compare(operand, ..)
            | Condition::In(operand, _)
            | Condition::Like(operand, _) => plain_column(operand).is_none(),
            _ => matches!(condition, Condition::Other),
        };
        let tried = computed
            .then(|| self.by_trying(scope, expr, &figure))
            .flatten();
        tried.unwrap_or(figure).capped().named(|| self.sql(expr))
    }

    pub(super) fn default(&self, selectivity: f64) -> Figure {
        self.figure(selectivity, UNKNOWN, || "default".into())
    }

    pub(in crate::estimate) fn default_equality(&self, rows: f64) -> f64 {
        match (
            self.env.settings.estimate.default_equality,
            self.rules.model,
        ) {
            (Some(fraction), _) => fraction.0,
            (None, Model::Postgres) => 1.0 / rows.clamp(1.0, POSTGRES_DISTINCT),
            (None, _) => TEXTBOOK_EQUALITY,
        }
    }

    fn comparison(
        &self,
        column: &Column,
        operand: &Expr,
        comparison: Comparison,
        value: Option<&Value>,
    ) -> Figure {
        match comparison {
            Comparison::NotDistinct if value.is_some_and(Value::is_null) => self.null(column),
            Comparison::Distinct => self.complement(
                self.comparison(column, operand, Comparison::NotDistinct, value),
                0.0,
            ),
            _ if value.is_some_and(Value::is_null) => {
                self.figure(0.0, "", || "nothing compares with NULL".into())
            }
            // PostgreSQL reads both as NOT, and forgets the NULLs.
            Comparison::Equal | Comparison::NotEqual
                if self.rules.postgres()
                    && value == Some(&Value::Boolean(comparison == Comparison::NotEqual)) =>
            {
                self.complement(self.equality(column, Some(&Value::Boolean(true))), 0.0)
            }
            Comparison::Equal | Comparison::NotDistinct => self.equality(column, value),
            Comparison::NotEqual => {
                self.complement(self.equality(column, value), column.null_fraction())
            }
            _ => self.open_range(column, operand.ty, comparison, value),
        }
    }

    pub(super) fn equality(&self, column: &Column, value: Option<&Value>) -> Figure {
        let Some(distinct) = column.distinct else {
            return self.default(self.default_equality(column.rows));
        };
        if column.unique && self.rules.postgres() {
            return self.figure(1.0 / column.rows.max(1.0), "It is a key.", || {
                format!("1 ÷ {} rows", number(column.rows))
            });
        }
        let (Some(value), Some(rarest)) = (value, column.common.last()) else {
            let present = 1.0 - column.null_fraction();
            let arithmetic = || format!("{} ÷ {} distinct", number(present), number(distinct));
            return self.figure(
                present / distinct,
                "Every value is equally common.",
                arithmetic,
            );
        };
        if let Some(common) = column.common.iter().find(|common| common.value == *value) {
            return self.figure(common.fraction, "", || {
                "its share among the common values".into()
            });
        }
        let (other, others) = (
            column.other_fraction(),
            (distinct - column.common.len() as f64).max(1.0),
        );
        let arithmetic = || {
            format!(
                "{} of the rows ÷ {} other values",
                number(other),
                number(others)
            )
        };
        self.figure(
            other / others,
            "Values that are not listed as common are equally rare.",
            arithmetic,
        )
        .then((other / others).min(rarest.fraction), || {
            "at most the rarest common value".into()
        })
    }

    fn null(&self, column: &Column) -> Figure {
        match column.nulls {
            Some(nulls) => self.figure(nulls, "", || "the null fraction".into()),
            None => self.default(self.default_equality(f64::MAX)),
        }
    }

    /// The rows for which a condition is false: neither true nor, for a fraction `unknown`, NULL.
    fn complement(&self, holds: Figure, unknown: f64) -> Figure {
        let nulls = || {
            if unknown > 0.0 {
                format!(" − {} NULL", number(unknown))
            } else {
                String::new()
            }
        };
        self.figure(1.0 - holds.value - unknown, "", || {
            format!("1 − {}{}", number(holds.value), nulls())
        })
        .from([&holds.named(|| "the opposite".into())])
    }

    fn negation(&self, scope: Scope, inner: &Expr) -> Figure {
        let condition = Condition::of(inner);
        let nulls = |operand| self.operand(scope, operand).null_fraction();
        let unknown = match condition {
            Condition::Compare(operand, comparison, value) if plain_column(operand).is_some() => {
                return self.shaped(
                    scope,
                    inner,
                    &Condition::Compare(operand, comparison.negated(), value),
                );
            }
            // PostgreSQL takes the NULLs away once for each item.
            Condition::In(operand, items) if self.rules.postgres() => {
                let column = self.operand(scope, operand);
                let each = |item| {
                    1.0 - self.equality(&column, constant(item).as_ref()).value - nulls(operand)
                };
                let summed = 1.0 + items.iter().map(|item| each(item) - 1.0).sum::<f64>();
                if summed < 0.0 {
                    let product = items.iter().map(|item| each(item).max(0.0)).product();
                    return self.figure(product, "The items are independent.", || {
                        "the product of each <>".into()
                    });
                }
                nulls(operand) * items.len() as f64
            }
            Condition::In(operand, _) | Condition::Like(operand, _) => nulls(operand),
            _ => 0.0,
        };
        self.complement(self.shaped(scope, inner, &condition), unknown)
    }

    fn in_list(&self, column: &Column, items: &[Expr]) -> Figure {
        let item = |item| {
            self.equality(column, constant(item).as_ref())
                .named(|| self.sql(item))
        };
        let parts: Vec<Figure> = items.iter().map(item).collect();
        let sum: f64 = parts.iter().map(|part| part.value).sum();
        if sum > 1.0 && self.rules.postgres() {
            return self.either(&parts);
        }
        let shown = &parts[..parts.len().min(12)];
        let more = if shown.len() < parts.len() {
            " + …"
        } else {
            ""
        };
        self.figure(sum, "", || joined(shown, " + ") + more)
            .from(shown)
    }

    fn disjunction(&self, scope: Scope, operands: &[Expr]) -> Figure {
        self.either(
            &operands
                .iter()
                .map(|operand| self.condition(scope, operand))
                .collect::<Vec<_>>(),
        )
    }

    fn either(&self, parts: &[Figure]) -> Figure {
        let any = parts
            .iter()
            .fold(0.0, |any, part| any + part.value - any * part.value);
        let arithmetic = || format!("1 − (1 − {})", joined(parts, ") × (1 − "));
        self.figure(any, "The alternatives are independent.", arithmetic)
            .from(parts)
    }

    fn two_columns(
        &self,
        scope: Scope,
        left: &Column,
        comparison: Comparison,
        right: &Column,
    ) -> Figure {
        if is_range(comparison) {
            return self.default(self.env.settings.estimate.default_range.0);
        }
        let equal = match scope {
            Scope::Table(_) if self.rules.postgres() => self.default(POSTGRES_EQUALITY),
            _ => self.equal_columns(left, right),
        };
        if is_equality(comparison) {
            equal
        } else {
            self.complement(equal, 0.0)
        }
    }
}
