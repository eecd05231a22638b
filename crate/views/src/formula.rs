//! A cost with its numbers filled in.

use plan::caption::number;
use search::Term;
use serde::Serialize;
use ts_rs::TS;

#[derive(Clone, Debug, Serialize, TS)]
pub struct Formula {
    pub plan: String,
    pub rows: f64,
    /// That the rows fill, if costs are counted in pages.
    pub pages: Option<f64>,
    /// They add up to the cost.
    pub terms: Vec<FormulaTerm>,
    pub cost: f64,
    /// The part that is spent before the first row comes out, if the cost model tells that apart.
    pub startup: Option<f64>,
    /// What the query's GROUP BY or ORDER BY adds to a complete plan that lacks its order.
    pub sort: Option<FormulaTerm>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct FormulaTerm {
    pub purpose: &'static str,
    /// Such as `800 × 4`, or `800 × random_page_cost`.
    pub arithmetic: String,
    pub cost: f64,
    /// The candidate whose cost this is.
    pub input: Option<usize>,
}

impl FormulaTerm {
    pub(crate) fn of(term: &Term) -> FormulaTerm {
        let arithmetic = match term.setting {
            Some(setting) => format!("{} × {setting}", number(term.times)),
            None if term.times == 1.0 => number(term.amount),
            None => format!("{} × {}", number(term.times), number(term.amount)),
        };
        FormulaTerm {
            purpose: term.purpose,
            arithmetic,
            cost: term.cost(),
            input: term.input,
        }
    }

    /// Those of PostgreSQL's many terms that come to anything here.
    pub(crate) fn of_those_spent(terms: &[Term]) -> Vec<FormulaTerm> {
        let spent = terms.iter().filter(|term| term.cost() != 0.0);
        spent.map(FormulaTerm::of).collect()
    }
}
