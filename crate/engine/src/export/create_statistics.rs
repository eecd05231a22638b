//! The extended statistics that would give PostgreSQL better estimates.

use io::export::table_name;
use optimizer::estimate::PlanEstimator;
use plan::caption::printed;
use plan::quote::identifier;
use plan::{ColumnSet, Expr, Name, Op, Plan, Result, Scan};

use crate::Run;
use crate::execution::q_error;

/// An estimate within this factor of the truth needs no mending.
const TOLERATED_ERROR: f64 = 2.0;

/// A CREATE STATISTICS on the columns by which one table is filtered.
pub struct ExtendedStatistics {
    pub alias: Name,
    pub statement: String,
    /// The same with no list of common values. Given a list, PostgreSQL ignores the dependencies even for
    /// values that are not on it.
    pub dependencies_only: String,
    /// The statement with its reason and an ANALYZE.
    script: String,
}

fn scan_below(plan: &Plan) -> Option<&Scan> {
    match &plan.op {
        Op::Scan(scan) => Some(scan),
        Op::Filter(_) | Op::Project(_) | Op::UseFilters(_) | Op::CreateFilters(_) => {
            scan_below(plan.input())
        }
        _ => None,
    }
}

pub fn statistics(run: &Run) -> Result<String> {
    let all = extended_statistics(run)?;
    if all.is_empty() {
        return Ok("-- No table is misestimated for its filters on several columns.\n".into());
    }
    let scripts: Vec<String> = all.into_iter().map(|one| one.script).collect();
    Ok(scripts.join("\n"))
}

/// One for each table that is filtered on several columns, unless its counted rows show that they are
/// independent enough.
pub fn extended_statistics(run: &Run) -> Result<Vec<ExtendedStatistics>> {
    let mut counts = Vec::new();
    if run.has_counts()? {
        counts = run.known_counts()?;
    }
    let (estimator, mut advice) = (run.estimator(), Vec::new());
    run.plan().walk(&mut |node| {
        if let (Op::Filter(_), Some(scan)) = (&node.op, scan_below(node)) {
            let counted = counts.iter().find(|one| one.relations == [&*scan.alias]);
            let counted = counted.map(|count| count.rows);
            advice.extend(advise(run, &estimator, node, scan, counted));
        }
    });
    Ok(advice)
}

fn advise(
    run: &Run,
    estimator: &PlanEstimator,
    filter: &Plan,
    scan: &Scan,
    counted: Option<f64>,
) -> Option<ExtendedStatistics> {
    let (mut names, mut independent) = (Vec::new(), estimator.rows(filter.input()));
    for &(column, position) in &scan.columns {
        let alone = ColumnSet::from_iter([column]);
        let tests = filter.op.predicates().iter().map(|test| test.expr.clone());
        let tests: Vec<_> = tests.filter(|test| test.columns() == alone).collect();
        if !tests.is_empty() {
            independent *= estimator.selectivity(filter.input(), &Expr::and(tests));
            names.push(&*scan.table.columns[position].exact_name);
        }
    }
    if names.len() < 2 || counted.is_some_and(|rows| q_error(independent, rows) < TOLERATED_ERROR) {
        return None;
    }
    // PostgreSQL takes at most eight columns.
    names.truncate(8);
    let believed = printed(estimator.rows(filter));
    let evidence = match counted {
        Some(rows) => format!("{} really do", printed(rows)),
        None => format!("this plan believes {believed}, and the rows are uncounted"),
    };
    let name = format!("{}_{}", scan.table.full_name.name, names.join("_"));
    let columns: Vec<_> = names.into_iter().map(identifier).collect();
    let (independent, name, columns) =
        (printed(independent), identifier(&name), columns.join(", "));
    let table = table_name(&scan.table, run.database().catalog());
    let create = |kinds| format!("CREATE STATISTICS {name} ({kinds}) ON {columns} FROM {table};");
    let statement = create("dependencies, mcv");
    Some(ExtendedStatistics {
        alias: scan.alias.clone(),
        script: format!(
            "-- If these columns were independent, {independent} rows would pass their filters; {evidence}.\n\
             {statement}\nANALYZE {table};\n"
        ),
        statement,
        dependencies_only: create("dependencies"),
    })
}
