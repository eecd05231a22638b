//! Why an index cannot narrow a scan, in a sentence or two.

use engine::Run;
use optimizer::cost::postgres::Obstacle;
use plan::{Caption, Expr};

use super::subject::Subject;

pub fn in_words(obstacle: &Obstacle, subject: &Subject, run: &Run) -> Caption {
    let code = |expr: &Expr| Caption::default().code(run.ids().bare().expr(expr));
    let first = subject.index.keys.first();
    let key = first.map_or(String::new(), |key| subject.sql(&key.expr, run));
    let cannot_serve = |condition: &Expr, reason: &str| {
        let opening = Caption::new("It cannot serve ").then(code(condition));
        opening.text(format!(", {reason}."))
    };
    match obstacle {
        Obstacle::NotModelled(kind) => Caption::new(format!(
            "This kind of index ({kind}) is not modelled, so we cannot say whether PostgreSQL uses it."
        )),
        Obstacle::Unproved(part) => Caption::new("It holds only the rows where ")
            .code(subject.sql(part, run))
            .text(", and the query's conditions do not prove that it wants no others."),
        Obstacle::OtherOperand(_, operand) => Caption::new("It is sorted by ")
            .code(key)
            .text(", but the query tests ")
            .then(code(operand))
            .text(". An index serves only the very expression that it holds."),
        Obstacle::Negation(condition) => cannot_serve(
            condition,
            "because a B-tree finds ranges of values, and not all but some",
        ),
        Obstacle::OpenPattern(condition) => cannot_serve(
            condition,
            "because a pattern that begins with a wildcard is no range of values",
        ),
        Obstacle::IgnoresCase(condition) => {
            cannot_serve(condition, "because its order tells upper case from lower")
        }
        Obstacle::Collation(condition) => cannot_serve(
            condition,
            "because a prefix is a range only in the order of bytes. That takes text_pattern_ops, or the collation C",
        ),
        Obstacle::OtherOrder(condition) => cannot_serve(
            condition,
            "because its operator class or its collation sorts the values in another order",
        ),
        Obstacle::OwnColumns(condition) => cannot_serve(
            condition,
            "because both sides come from the same row, which leaves no value to search for",
        ),
        Obstacle::Branches(condition) => cannot_serve(
            condition,
            "unless every branch of the OR has an index that serves it",
        ),
        Obstacle::OtherOperator(condition) => cannot_serve(
            condition,
            "because a B-tree answers only =, <, >, IN, IS NULL and prefixes",
        ),
        Obstacle::LaterKey(condition) => Caption::new("It is sorted by ")
            .code(key)
            .text(" first, which the query does not test. So the entries for ")
            .then(code(condition))
            .text(" are scattered all over it."),
        Obstacle::Untested => Caption::new("No condition of the query tests ")
            .code(key)
            .text("."),
    }
}
