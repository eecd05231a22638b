//! What PostgreSQL's planner does and the model does not. A plan names each of these that its query meets.

use plan::{
    AggregateFunction, ColumnId, Comparison, Expr, ExprKind, IndexKind, JoinKind, Name, Op,
    PartitionBounds, Plan, Predicate, Scan, SubqueryKind,
};
use search::enumerate::LEVELS;
use search::{EdgeKind, StopReason};

use crate::estimate::filtered_scan;
use crate::join_order::SearchedBlock;
use crate::physical::{Grouping, Limit, filters_over};
use crate::properties::partitions::surviving_partitions;
use crate::settings::{PostgresSettings, Rewrites};
use crate::{Context, Environment};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    /// Settings have replaced one of PostgreSQL's parts: its rewrites, its estimator or its search.
    OtherPart(&'static str),
    /// A join of this many tables.
    Genetic(usize),
    /// One of the server's, with its value.
    Setting(String),
    SetOperation,
    Recursion,
    GroupingSets,
    Lateral,
    SeveralWindows,
    FilteredWindow,
    ConditionWithoutColumns,
    ExistsInExpression,
    ComputedUnderOuterJoin,
    NullKey,
    Locks,
    RowComparison,
    Random,
    /// Each of a table.
    UnknownSize(Name),
    RowSecurity(Name),
    SelfJoin(Name),
    Inheritance(Name),
    HashPartitions(Name),
    ExtremeOfPartitions(Name),
    /// An index, and its kind.
    Index(Name, Name),
    /// Extended statistics that are declared, but whose contents we lack.
    EmptyStatistics(Name),
    UnknownFunction(Name),
}

impl std::fmt::Display for Gap {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Gap::OtherPart(part) => write!(f, "The settings replace PostgreSQL's {part}."),
            Gap::Genetic(tables) => write!(f, "With {tables} tables, PostgreSQL searches at random (geqo_threshold), so its order may differ."),
            Gap::Setting(setting) => write!(f, "The setting {setting} is not modelled."),
            Gap::SetOperation => f.write_str("PostgreSQL's ways to do UNION, INTERSECT and EXCEPT are not modelled."),
            Gap::Recursion => f.write_str("PostgreSQL's cost of a recursive CTE is not modelled."),
            Gap::GroupingSets => f.write_str("Grouping sets are not modelled, and are planned as one GROUP BY."),
            Gap::Lateral => f.write_str("A LATERAL subquery, which PostgreSQL runs for each outer row, is not modelled."),
            Gap::SeveralWindows => f.write_str("The order in which PostgreSQL computes several windows is not modelled."),
            Gap::FilteredWindow => f.write_str("DISTINCT ON, and a filter that can stop a window function early, are not modelled."),
            Gap::ConditionWithoutColumns => f.write_str("A condition that reads no column, which PostgreSQL tests only once, is not modelled."),
            Gap::ExistsInExpression => f.write_str("PostgreSQL may hash an EXISTS that is no condition of its own. That is not modelled."),
            Gap::ComputedUnderOuterJoin => f.write_str("A value that is computed on the padded side of an outer join is not modelled."),
            Gap::NullKey => f.write_str("PostgreSQL still sorts, groups and joins by a column that an anti join leaves NULL. That is not modelled."),
            Gap::Locks => f.write_str("FOR UPDATE and FOR SHARE, which add a LockRows and rule out parallel workers, are not modelled."),
            Gap::RowComparison => f.write_str("PostgreSQL can search an index by a comparison of rows, such as (a, b) > (x, y). Here it is planned as an OR."),
            Gap::Random => f.write_str("Planscope numbers the rows for which it draws random values, with a WindowAgg that PostgreSQL does not have."),
            Gap::UnknownSize(table) => write!(f, "The size of {table} is a guess, since it has neither rows nor statistics."),
            Gap::RowSecurity(table) => write!(f, "The filters that row-level security adds to {table} are not modelled."),
            Gap::EmptyStatistics(name) => write!(f, "The statistics {name} have no effect here, since there are neither rows to measure nor an export of them. State a correlation instead."),
            Gap::SelfJoin(table) => write!(f, "PostgreSQL may remove the join of {table} with itself. That is not modelled."),
            Gap::Inheritance(table) => write!(f, "The tables that inherit from {table} are not modelled."),
            Gap::HashPartitions(table) => write!(f, "Pruning the hash partitions of {table} is not modelled."),
            Gap::ExtremeOfPartitions(table) => write!(f, "Finding a min or a max in the indexes of several partitions of {table} is not modelled."),
            Gap::Index(name, kind) => write!(f, "The index {name} ({kind}) is not modelled, and PostgreSQL might use it."),
            Gap::UnknownFunction(name) => write!(f, "The cost and the selectivity of {name} are not known."),
        }
    }
}

/// Those that the rewritten query shows.
pub fn of_query(root: &Plan, cx: &Context) -> Vec<Gap> {
    let settings = cx.env.settings;
    let parts = [
        (
            settings.passes.rewrites == Rewrites::Postgres && settings.passes.disabled.is_empty(),
            "rewrites",
        ),
        (settings.estimate.model.name() == "postgres", "estimator"),
        (
            settings.search.algorithm == LEVELS && settings.search.tree.is_none(),
            "search",
        ),
    ];
    let replaced = parts.into_iter().filter(|(is_own, _)| !is_own);
    let mut gaps: Vec<Gap> = replaced.map(|(_, part)| Gap::OtherPart(part)).collect();
    gaps.extend(
        PostgresSettings::unmodelled(cx.env.catalog.configuration())
            .into_iter()
            .map(Gap::Setting),
    );
    gaps.extend(cx.findings.notes.has_null_key.then_some(Gap::NullKey));
    gaps.extend(cx.ids.locks_rows.then_some(Gap::Locks));
    gaps.extend(cx.ids.orders_rows.then_some(Gap::RowComparison));
    root.walk(&mut |plan| {
        gaps.extend(of_operator(plan));
        plan.op
            .for_each_expr(&mut |expr| expr.walk(&mut |part| gaps.extend(of_expression(part))));
    });
    gaps
}

fn of_expression(expr: &Expr) -> Option<Gap> {
    match &expr.kind {
        ExprKind::Opaque(name) if expr.as_unknown_list().is_none() => {
            Some(Gap::UnknownFunction(name.clone()))
        }
        ExprKind::Call(function) if function.is_volatile() && expr.reads_columns() => {
            Some(Gap::Random)
        }
        _ => None,
    }
}

fn draws(filter: &Predicate) -> bool {
    filter
        .expr
        .any(&mut |part| of_expression(part) == Some(Gap::Random))
}

fn of_operator(plan: &Plan) -> Option<Gap> {
    Some(match &plan.op {
        Op::SetOperation(set) if set.recursive.is_some() => Gap::Recursion,
        Op::SetOperation(_) => Gap::SetOperation,
        Op::Aggregate(aggregate) if aggregate.grouping_sets.is_some() => Gap::GroupingSets,
        Op::Join(join) if join.domain.is_some() || join.kind == JoinKind::Single => Gap::Lateral,
        Op::Filter(filters) if Limit::of(plan).is_some() || filters.iter().any(draws) => {
            return None;
        }
        Op::Filter(_) if matches!(plan.input().op, Op::Window(_)) => Gap::FilteredWindow,
        Op::Filter(filters) if filters.iter().any(|it| !it.expr.reads_columns()) => {
            Gap::ConditionWithoutColumns
        }
        Op::Filter(filters) if has_two_constants(filters) => Gap::ConditionWithoutColumns,
        Op::With(cte)
            if cte
                .subquery
                .as_ref()
                .is_some_and(|it| it.kind == SubqueryKind::Exists && it.is_correlated) =>
        {
            Gap::ExistsInExpression
        }
        _ => return None,
    })
}

/// PostgreSQL then compares the constants with each other.
fn has_two_constants(filters: &[Predicate]) -> bool {
    let fixed = filters
        .iter()
        .filter_map(|filter| match filter.expr.as_comparison()? {
            (Comparison::Equal, operand, constant) if !constant.reads_columns() => Some(operand),
            _ => None,
        });
    fixed
        .clone()
        .enumerate()
        .any(|(position, operand)| fixed.clone().take(position).any(|it| it == operand))
}

/// Those that a level's search shows.
pub fn of_level(searched: &SearchedBlock, env: Environment, gaps: &mut Vec<Gap>) {
    let block = &searched.block;
    if searched.solution.stop == StopReason::Gate && searched.options.algorithm == LEVELS {
        gaps.push(Gap::Genetic(block.relations.len()));
    }
    if searched.layout.level.windows.len() > 1 {
        gaps.push(Gap::SeveralWindows);
    }
    for (number, relation) in block.relations.iter().enumerate() {
        let is_padded = |it: &crate::fork::BlockOperator| {
            it.kind != EdgeKind::Semi && it.right.contains(number)
        };
        if matches!(filters_over(&relation.plan).1.op, Op::Project(_))
            && crate::physical::clauses_of(filters_over(&relation.plan).1)
                .0
                .iter()
                .all(|it| matches!(it.op, Op::Project(_)))
            && block.operators.iter().any(is_padded)
        {
            gaps.push(Gap::ComputedUnderOuterJoin);
        }
        if let Some(scan) = filtered_scan(&relation.plan) {
            of_table(searched, scan, &relation.plan, env, gaps);
        }
    }
}

/// Whether the level filters by two of these columns of a table, or groups by two.
fn is_of_use(columns: &[usize], scan: &Scan, relation: &Plan, searched: &SearchedBlock) -> bool {
    let level = &searched.layout.level;
    let grouped = level.grouping.iter().flat_map(|it| &it.keys);
    let keys = grouped.chain(level.distinct.iter().flat_map(|it| &it.keys));
    let filters = relation.op.predicates().iter();
    let uses: [Vec<&Expr>; 2] = [
        keys.map(|it| &it.expr).collect(),
        filters.map(|it| &it.expr).collect(),
    ];
    uses.iter().any(|exprs| {
        let is_read = |column: &ColumnId| exprs.iter().any(|it| it.columns().contains(*column));
        scan.columns_at(columns).filter(is_read).count() > 1
    })
}

fn of_table(
    searched: &SearchedBlock,
    scan: &Scan,
    relation: &Plan,
    env: Environment,
    gaps: &mut Vec<Gap>,
) {
    let (table, clauses) = (&scan.table, searched.block.clauses());
    let filters = relation.op.predicates().iter().map(|it| &it.expr);
    let conditions: Vec<&Expr> = filters
        .chain(clauses.all.iter().map(|it| &it.expr))
        .collect();
    let is_tested = |stored: &Expr| {
        let columns = scan.in_query(stored).columns();
        conditions
            .iter()
            .any(|it| it.columns().intersects(&columns))
    };
    let known = env.statistics.table(table.id);
    if known.and_then(|it| it.rows).is_none() && table.partitioning.is_none() {
        gaps.push(Gap::UnknownSize(table.name.clone()));
    }
    gaps.extend(
        table
            .has_row_security
            .then(|| Gap::RowSecurity(table.name.clone())),
    );
    for declared in &table.statistics {
        let mut measured = known.iter().flat_map(|it| &it.extended);
        let has_columns =
            |columns: &[usize]| declared.columns.iter().all(|it| columns.contains(it));
        if is_of_use(&declared.columns, scan, relation, searched)
            && !measured.any(|it| has_columns(&it.columns))
        {
            gaps.push(Gap::EmptyStatistics(declared.name.clone()));
        }
    }
    for index in &table.indexes {
        if let IndexKind::Other(kind) = &index.kind
            && (index.keys.is_empty() || index.keys.iter().any(|key| is_tested(&key.expr)))
        {
            gaps.push(Gap::Index(index.name.clone(), kind.clone()));
        }
    }
    let is_hashed = || {
        env.catalog
            .children(table.id)
            .any(|it| it.bounds == Some(PartitionBounds::Hash))
    };
    match &table.partitioning {
        Some(partitioning) if is_hashed() && partitioning.keys.iter().any(is_tested) => {
            gaps.push(Gap::HashPartitions(table.name.clone()))
        }
        None if env.catalog.has_heirs(table) => gaps.push(Gap::Inheritance(table.name.clone())),
        _ => {}
    }
    let is_extreme = |function| matches!(function, AggregateFunction::Min | AggregateFunction::Max);
    let only_extremes = |it: &Grouping| {
        it.written_keys.is_empty() && it.aggregates.iter().all(|call| is_extreme(call.function))
    };
    if searched.block.relations.len() == 1
        && searched
            .layout
            .level
            .grouping
            .as_ref()
            .is_some_and(only_extremes)
        && surviving_partitions(
            env,
            scan,
            &relation.op.predicates().iter().collect::<Vec<_>>(),
        )
        .len()
            > 1
    {
        gaps.push(Gap::ExtremeOfPartitions(table.name.clone()));
    }
    let others = searched
        .block
        .relations
        .iter()
        .filter_map(|other| filtered_scan(&other.plan));
    for twin in others.filter(|other| other.table.id == table.id && other.columns != scan.columns) {
        let class_of = |scan: &Scan, position: usize| {
            let column = scan.columns_at(&[position]).next()?;
            clauses.class_of(&Expr::column(column, table.columns[position].ty))
        };
        let is_equated = |&position: &usize| {
            class_of(scan, position).is_some()
                && class_of(scan, position) == class_of(twin, position)
        };
        if table.keys().any(|key| key.iter().all(is_equated)) {
            gaps.push(Gap::SelfJoin(table.name.clone()));
        }
    }
}
