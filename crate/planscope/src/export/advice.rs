//! What to tell PostgreSQL, so that it finds the same plan or better estimates.

use optimizer::join_order::SearchedBlock;
use plan::caption::number;
use plan::{ColumnSet, Expr, JoinMethod, Op, Plan, Result};
use search::JoinTree;

use super::identifier;
use crate::Run;
use crate::execution::q_error;

/// An estimate within this factor of the truth needs no mending.
const TOLERATED_ERROR: f64 = 2.0;

pub fn hints(run: &Run) -> String {
    let mut hints = Vec::new();
    if let Some(searched) = run.largest_block() {
        match leading(run, searched, &searched.oriented(run.plan()), &mut hints) {
            Some(order) => hints.insert(0, format!("Leading({order})")),
            None => return "-- Hints cannot state this order: it joins a subquery's result. Use the SQL with explicit joins.\n".into(),
        }
    }
    if hints.is_empty() {
        return "-- The query has no joins to hint at.\n".into();
    }
    let hints = hints.join("\n  ").replace("*/", "* /").replace("/*", "/ *");
    format!("/*+\n  {hints}\n*/\n{}\n", run.text().trim())
}

/// The tree as nested `(outer inner)` pairs. Adds a hint for each join's method.
fn leading(
    run: &Run,
    searched: &SearchedBlock,
    tree: &JoinTree,
    methods: &mut Vec<String>,
) -> Option<String> {
    let names: Vec<_> =
        searched.block.aliases(tree.set).map(|alias| hinted_name(alias, run.text())).collect();
    let Some((outer, inner)) = tree.inputs.as_deref() else {
        return scan_below(&searched.block.relations[tree.set.lowest()].plan).map(|_| names.concat());
    };
    let order =
        format!("({} {})", leading(run, searched, outer, methods)?, leading(run, searched, inner, methods)?);
    let id = searched.nodes.iter().find(|(set, _)| *set == tree.set).map(|(_, id)| *id);
    if let Some(node) = run.plan().find(&mut |node| Some(node.id) == id) {
        let method = match node.as_join().map(|join| join.method) {
            Some(JoinMethod::Merge) => "MergeJoin",
            _ if node.is_hash_join() => "HashJoin",
            _ => "NestLoop",
        };
        methods.push(format!("{method}({})", names.join(" ")));
    }
    Some(order)
}

/// Hints match names by their exact case, after PostgreSQL has folded those without quotes.
fn hinted_name(alias: &str, query: &str) -> String {
    let name = identifier(alias, query);
    if name.starts_with('"') { name } else { name.to_lowercase() }
}

fn scan_below(plan: &Plan) -> Option<&plan::Scan> {
    match &plan.op {
        Op::Scan(scan) => Some(scan),
        Op::Filter(_) | Op::Project(_) | Op::UseFilters(_) | Op::CreateFilters(_) => scan_below(plan.input()),
        _ => None,
    }
}

/// One statement for each table that is filtered on several columns, unless its counted rows show that they are
/// independent enough.
pub fn statistics(run: &Run) -> Result<String> {
    let counts = if run.has_counts()? { run.known_counts()? } else { Vec::new() };
    let (estimator, mut filters, mut advice) = (run.estimator(), Vec::new(), Vec::new());
    run.plan().walk(&mut |node| filters.extend(matches!(node.op, Op::Filter(_)).then_some(node)));
    for filter in filters {
        let Some(scan) = scan_below(filter) else { continue };
        let (mut names, mut independent) = (Vec::new(), estimator.rows(filter.input()));
        for &(column, position) in &scan.columns {
            let alone = ColumnSet::from_iter([column]);
            let tests = filter.op.predicates().iter().map(|predicate| &predicate.expr);
            let tests: Vec<_> = tests.filter(|test| test.columns() == alone).cloned().collect();
            if !tests.is_empty() {
                independent *= estimator.selectivity(filter.input(), &Expr::and(tests));
                names.push(&*scan.table.columns[position].name);
            }
        }
        let counted = counts.iter().find(|count| count.relations == [&*scan.alias]).map(|count| count.rows);
        if names.len() < 2 || counted.is_some_and(|rows| q_error(independent, rows) < TOLERATED_ERROR) {
            continue;
        }
        // PostgreSQL takes at most eight columns.
        names.truncate(8);
        let quote = |name: &str| identifier(name, run.text());
        let evidence = match counted {
            Some(rows) => format!("{} really do", number(rows)),
            None => {
                format!("this plan believes {}, and the rows are uncounted", number(estimator.rows(filter)))
            }
        };
        advice.push(format!(
            "-- If these columns were independent, {} rows would pass their filters; {evidence}.\n\
             CREATE STATISTICS {} (dependencies, mcv) ON {} FROM {table};\nANALYZE {table};\n",
            number(independent),
            quote(&format!("{}_{}", scan.table.name, names.join("_"))),
            names.iter().map(|name| quote(name)).collect::<Vec<_>>().join(", "),
            table = quote(&scan.table.name),
        ));
    }
    Ok(if advice.is_empty() {
        "-- No table is misestimated for its filters on several columns.\n".into()
    } else {
        advice.join("\n")
    })
}
