//! Numbers that can show their arithmetic.

use std::rc::Rc;

use plan::caption::{DIGITS, number, with_digits};
use plan::statistics::TableColumn;
use plan::{Span, Value};

/// One number, how it was reached, and the numbers that went into it.
#[derive(Clone, Debug, Default)]
pub struct Derivation {
    pub label: String,
    pub arithmetic: String,
    pub value: f64,
    /// What must hold for the arithmetic to be right. It may be empty.
    pub assumption: &'static str,
    pub span: Span,
    pub shade: Option<Shade>,
    /// Shared, since one input can enter a number by several routes.
    pub parts: Vec<Rc<Derivation>>,
}

/// The range of a column's values that a condition keeps.
#[derive(Clone, Debug)]
pub struct Shade {
    pub column: TableColumn,
    pub low: Option<Value>,
    pub high: Option<Value>,
}

/// Huge estimates stop here, so that sums of them stay finite.
pub const CEILING: f64 = 1e290;

/// A number that is finite and never negative. The methods that describe it do nothing, and call none
/// of their closures, unless it was made by an explaining estimator.
#[derive(Clone, Debug)]
pub struct Figure {
    pub value: f64,
    why: Option<Rc<Derivation>>,
}

impl Figure {
    pub(super) fn unexplained(value: f64) -> Figure {
        let value = if value > 0.0 { value.min(CEILING) } else { 0.0 };
        Figure { value, why: None }
    }

    pub(super) fn explained(value: f64, arithmetic: String) -> Figure {
        let value = Figure::unexplained(value).value;
        let why = Some(Rc::new(Derivation {
            arithmetic,
            value,
            ..Default::default()
        }));
        Figure { value, why }
    }

    pub(super) fn into_derivation(self) -> Option<Derivation> {
        self.why.map(Rc::unwrap_or_clone)
    }

    fn amend(mut self, change: impl FnOnce(&mut Derivation)) -> Figure {
        if let Some(why) = &mut self.why {
            change(Rc::make_mut(why));
        }
        self
    }

    pub fn assuming(self, assumption: &'static str) -> Figure {
        self.amend(|why| why.assumption = assumption)
    }

    pub fn named<S: ToString>(self, label: impl FnOnce() -> S) -> Figure {
        self.amend(|why| why.label = label().to_string())
    }

    pub fn at(self, span: Span) -> Figure {
        self.amend(|why| why.span = span)
    }

    pub fn shading(self, shade: impl FnOnce() -> Option<Shade>) -> Figure {
        self.amend(|why| why.shade = shade())
    }

    /// Adds the numbers that went into it.
    pub fn from<'f>(self, parts: impl IntoIterator<Item = &'f Figure>) -> Figure {
        let parts = parts.into_iter().filter_map(|part| part.why.clone());
        self.amend(|why| why.parts.extend(parts))
    }

    /// The same derivation, carried one step further. Each `{}` in `step` shows one of `numbers`.
    pub fn then(self, value: f64, step: &str, numbers: &[f64]) -> Figure {
        if value == self.value {
            return self;
        }
        let stepped = self.amend(|why| {
            why.arithmetic += &format!(" = {}, {}", number(why.value), filled(step, numbers));
        });
        stepped.exactly(Figure::unexplained(value).value)
    }

    /// Settles the last bits, which depend on the order of the arithmetic.
    pub(super) fn exactly(self, value: f64) -> Figure {
        Figure { value, ..self }.amend(|why| why.value = value)
    }
}

/// `None` if there is nothing to divide by.
pub fn quotient(dividend: f64, divisor: f64) -> Option<f64> {
    (divisor > 0.0).then(|| dividend / divisor)
}

/// `template` with a number in place of each `{}`.
pub fn filled(template: &str, numbers: &[f64]) -> String {
    filled_with(template, numbers, DIGITS)
}

/// Like `filled`, for arithmetic that gives `result`. A difference loses leading digits, so its numbers
/// get as many more: 1 − 0.99962 = 0.00038.
pub fn worked_out(template: &str, numbers: &[f64], result: f64) -> String {
    let mut lost = 0.0;
    if template.contains(" − ") && result > 0.0 {
        let largest = numbers.iter().copied().fold(0.0, f64::max);
        lost = libm::log10(largest / result).clamp(0.0, 9.0);
    }
    filled_with(template, numbers, DIGITS + lost as usize)
}

fn filled_with(template: &str, numbers: &[f64], digits: usize) -> String {
    let mut text = template.to_string();
    for &value in numbers {
        text = text.replacen("{}", &with_digits(value, digits), 1);
    }
    text.replace(" 1 rows", " 1 row")
}

/// `2 × 50,000 × 0.0001`.
pub fn listed(values: impl IntoIterator<Item = f64>, operator: &str) -> String {
    let numbers: Vec<String> = values.into_iter().map(number).collect();
    numbers.join(operator)
}

pub fn joined(figures: &[Figure], operator: &str) -> String {
    listed(values(figures), operator)
}

pub fn values(figures: &[Figure]) -> impl Iterator<Item = f64> {
    figures.iter().map(|figure| figure.value)
}
