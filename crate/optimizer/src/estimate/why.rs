//! Numbers that can show their arithmetic.

use std::rc::Rc;

use plan::caption::number;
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

#[derive(Clone, Debug)]
pub struct Figure {
    pub value: f64,
    why: Option<Rc<Derivation>>,
}

impl Figure {
    pub fn new(value: f64, why: Option<(&'static str, String)>) -> Figure {
        let value = if value > 0.0 { value.min(CEILING) } else { 0.0 };
        let derive = |(assumption, arithmetic)| Derivation {
            arithmetic,
            value,
            assumption,
            ..Default::default()
        };
        Figure {
            value,
            why: why.map(|why| Rc::new(derive(why))),
        }
    }

    pub fn into_derivation(self) -> Option<Derivation> {
        self.why.map(Rc::unwrap_or_clone)
    }

    fn amend(mut self, change: impl FnOnce(&mut Derivation)) -> Figure {
        if let Some(why) = &mut self.why {
            change(Rc::make_mut(why));
        }
        self
    }

    pub fn named(self, label: impl FnOnce() -> String) -> Figure {
        self.amend(|why| why.label = label())
    }

    pub fn at(self, span: Span) -> Figure {
        self.amend(|why| why.span = span)
    }

    pub fn shading(self, shade: impl FnOnce() -> Option<Shade>) -> Figure {
        self.amend(|why| why.shade = shade())
    }

    pub fn from<'f>(self, parts: impl IntoIterator<Item = &'f Figure>) -> Figure {
        self.amend(|why| {
            why.parts
                .extend(parts.into_iter().filter_map(|part| part.why.clone()))
        })
    }

    /// The same derivation, carried one step further.
    pub fn then(mut self, value: f64, step: impl FnOnce() -> String) -> Figure {
        if value == self.value {
            return self;
        }
        self.value = Figure::new(value, None).value;
        let value = self.value;
        self.amend(|why| {
            why.arithmetic = format!("{} = {}, {}", why.arithmetic, number(why.value), step());
            why.value = value;
        })
    }

    /// Settles the last bits, which depend on the order of the arithmetic.
    pub fn exactly(self, value: f64) -> Figure {
        Figure { value, ..self }.amend(|why| why.value = value)
    }

    /// A selectivity cannot pass 1.
    pub fn capped(self) -> Figure {
        let value = self.value.min(1.0);
        self.then(value, || "at most 1".into())
    }
}

/// `2 × 50,000 × 0.0001`.
pub fn joined<'f>(figures: impl IntoIterator<Item = &'f Figure>, operator: &str) -> String {
    figures
        .into_iter()
        .map(|figure| number(figure.value))
        .collect::<Vec<_>>()
        .join(operator)
}
