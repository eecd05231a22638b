//! A cost as a sum of named terms, so that a number and its derivation come from the same code.

use plan::physical::{Cost, Term};

use crate::Path;

/// Adds up the terms of a cost, and keeps them if someone wants to read them.
#[derive(Default)]
pub struct Bill {
    cost: Cost,
    rows: Option<f64>,
    terms: Option<Vec<Term>>,
}

impl Bill {
    #[inline]
    pub fn sum(price: impl FnOnce(&mut Bill)) -> Cost {
        let mut bill = Bill::default();
        price(&mut bill);
        bill.cost
    }

    /// `path` with its cost and, if the bill states them, its rows.
    #[inline]
    pub fn priced(mut path: Path, price: impl FnOnce(&Path, &mut Bill)) -> Path {
        let mut bill = Bill::default();
        price(&path, &mut bill);
        bill.settle(&mut path);
        path
    }

    #[inline]
    pub fn settle(&self, path: &mut Path) {
        (path.cost, path.rows) = (self.cost, self.rows.unwrap_or(path.rows));
    }

    pub fn itemize(price: impl FnOnce(&mut Bill)) -> Vec<Term> {
        let mut bill = Bill {
            terms: Some(Vec::new()),
            ..Bill::default()
        };
        price(&mut bill);
        bill.terms.unwrap_or_default()
    }

    /// What has been spent so far.
    #[inline]
    pub fn cost(&self) -> Cost {
        self.cost
    }

    #[inline]
    pub fn add(&mut self, purpose: &'static str, times: f64, amount: f64) {
        self.write(Term {
            purpose,
            times,
            amount,
            ..Term::default()
        });
    }

    /// Runs an input `times` over.
    #[inline]
    pub fn add_input(&mut self, purpose: &'static str, times: f64, input: &Path) {
        self.cost.startup += input.cost.startup;
        self.cost.disabled += input.cost.disabled;
        self.write(Term {
            purpose,
            times,
            amount: input.cost.total,
            input: Some(input.id),
            ..Term::default()
        });
    }

    /// Runs each input of a join once.
    #[inline]
    pub fn add_inputs(&mut self, [outer, inner]: [&Path; 2]) {
        self.add_input("produce the outer input", 1.0, outer);
        self.add_input("produce the inner input", 1.0, inner);
    }

    /// Says that no row comes out until all the terms so far have been spent.
    pub fn block(&mut self) {
        self.cost.startup = self.cost.total;
        for term in self.terms.iter_mut().flatten() {
            term.is_startup = true;
        }
    }

    /// Counts operators that a setting has switched off.
    #[inline]
    pub fn count_disabled(&mut self, operators: u32) {
        self.cost.disabled += operators;
    }

    /// States the rows that the operator gives.
    #[inline]
    pub fn give(&mut self, rows: f64) {
        self.rows = Some(rows);
    }

    #[inline(always)]
    pub fn write(&mut self, term: Term) {
        self.cost.total += term.cost();
        if term.is_startup {
            self.cost.startup += term.cost();
        }
        if let Some(terms) = &mut self.terms {
            keep(terms, term);
        }
    }
}

#[cold]
#[inline(never)]
fn keep(terms: &mut Vec<Term>, term: Term) {
    terms.push(term);
}
