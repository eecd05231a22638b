//! The extended statistics that would give PostgreSQL better estimates.

use io::export::table_name;
use plan::caption::number;
use plan::quote::identifier;
use plan::{ColumnSet, Expr, Op, Plan, Result};

use crate::Run;
use crate::execution::q_error;

/// An estimate within this factor of the truth needs no mending.
const TOLERATED_ERROR: f64 = 2.0;

fn scan_below(plan: &Plan) -> Option<&plan::Scan> {
    match &plan.op {
        Op::Scan(scan) => Some(scan),
        Op::Filter(_) | Op::Project(_) | Op::UseFilters(_) | Op::CreateFilters(_) => {
            scan_below(plan.input())
        }
        _ => None,
    }
}

/// One statement for each table that is filtered on several columns, unless its counted rows show that they are
/// independent enough.
pub fn statistics(run: &Run) -> Result<String> {
    let counts = if run.has_counts()? {
        run.known_counts()?
    } else {
        Vec::new()
    };
    let (estimator, mut filters, mut advice) = (run.estimator(), Vec::new(), Vec::new());
    run.plan()
        .walk(&mut |node| filters.extend(matches!(node.op, Op::Filter(_)).then_some(node)));
    for filter in filters {
        let Some(scan) = scan_below(filter) else {
            continue;
        };
        let (mut names, mut independent) = (Vec::new(), estimator.rows(filter.input()));
        for &(column, position) in &scan.columns {
            let alone = ColumnSet::from_iter([column]);
            let tests = filter
                .op
                .predicates()
                .iter()
                .map(|predicate| &predicate.expr);
            let tests: Vec<_> = tests
                .filter(|test| test.columns() == alone)
                .cloned()
                .collect();
            if !tests.is_empty() {
                independent *= estimator.selectivity(filter.input(), &Expr::and(tests));
                names.push(&*scan.table.columns[position].exact_name);
            }
        }
        let counted = counts
            .iter()
            .find(|count| count.relations == [&*scan.alias])
            .map(|count| count.rows);
        if names.len() < 2
            || counted.is_some_and(|rows| q_error(independent, rows) < TOLERATED_ERROR)
        {
            continue;
        }
        // PostgreSQL takes at most eight columns.
        names.truncate(8);
        let evidence = match counted {
            Some(rows) => format!("{} really do", number(rows)),
            None => {
                format!(
                    "this plan believes {}, and the rows are uncounted",
                    number(estimator.rows(filter))
                )
            }
        };
        advice.push(format!(
            "-- If these columns were independent, {} rows would pass their filters; {evidence}.\n\
             CREATE STATISTICS {} (dependencies, mcv) ON {} FROM {table};\nANALYZE {table};\n",
            number(independent),
            identifier(&format!(
                "{}_{}",
                scan.table.full_name.name,
                names.join("_")
            )),
            names
                .iter()
                .map(|name| identifier(name))
                .collect::<Vec<_>>()
                .join(", "),
            table = table_name(&scan.table, run.database().catalog()),
        ));
    }
    Ok(if advice.is_empty() {
        "-- No table is misestimated for its filters on several columns.\n".into()
    } else {
        advice.join("\n")
    })
}
