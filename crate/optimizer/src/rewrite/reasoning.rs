//! A chain of functional dependencies, as a step draws it.

use plan::{Caption, ColumnSet, Inference, Link};

use crate::Context;
use crate::properties::dependencies::{Dependencies, Reason};

/// Attaches to the next step why `from` determines `to`.
pub fn show_chain(dependencies: &Dependencies, from: &ColumnSet, to: &ColumnSet, cx: &mut Context) {
    if !cx.is_recording() {
        return;
    }
    let names = cx.ids.qualified();
    let named = |columns: &ColumnSet| columns.iter().map(|column| names.column(column)).collect();
    let links = dependencies.chain(from, to).into_iter().map(|link| {
        let because = match &link.reason {
            Reason::Key(table) => Caption::new("a key of ")
                .code(&**table)
                .linked(Link::Relations(vec![table.to_string()])),
            Reason::Equality(predicate) | Reason::Constant(predicate) => Caption::default()
                .code(names.expr(&predicate.expr))
                .linked(Link::Predicate(predicate.id)),
            Reason::Computed(expr) => Caption::new("computed as ").code(names.expr(expr)),
            Reason::Row | Reason::Grouped => Caption::new("one row for each"),
            Reason::OneMatch => Caption::new("at most one match"),
        };
        Inference {
            from: named(&link.from),
            to: named(&link.to),
            because,
        }
    });
    cx.journal.chain = links.collect();
}
