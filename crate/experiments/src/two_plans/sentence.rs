//! Why the chosen plan wins, in a few sentences with the real numbers.

use engine::Run;
use engine::beliefs::{Parameter, Target};
use optimizer::cost::Methods;
use plan::{Caption, Link, Op, Role, same_name};
use search::enumerate::WRITTEN;

use super::contrast::{Contrast, Difference, differing, joins_only_in};
use super::question::{table_name, tables_of};
use crate::plans::{Choice, ChoiceKind, is_tie};

pub fn no_choice(run: &Run) -> Caption {
    let joins = run.plan().find(&mut |node| node.as_join().is_some());
    let has_methods = run.settings().search.cost_model.methods() != Methods::Fixed;
    let reason = match (joins, has_methods) {
        (Some(_), _) => "The joins of this query are not reordered",
        (None, true) => "This query joins nothing and no index suits it",
        (None, false) => "This query joins nothing and this cost model uses no index",
    };
    Caption::new(reason).text(", so it has one plan whatever the numbers are.")
}

pub fn verdict(
    run: &Run,
    (parameter, target): (&Parameter, Target),
    contrast: &Contrast,
    (costs, counts_groupings): (&[f64], bool),
) -> Caption {
    let opening = if counts_groupings {
        "Counting joins and groupings, it costs "
    } else {
        "In all it costs "
    };
    let subject = contrast
        .roots
        .first()
        .and_then(|root| subject(run, parameter, root));
    let premise = subject.map_or(Caption::default(), |table| {
        premise(run, (parameter, target), table)
    });
    let ([chosen, rival], &[cost, rival_cost]) = (&contrast.roots[..], costs) else {
        return premise
            .text("The plan costs ")
            .number_as(Role::Strong, costs[0])
            .text(if counts_groupings {
                ", counting joins and groupings."
            } else {
                "."
            });
    };
    let [title, rival_title] = [0, 1].map(|side| lowered(&contrast.titles[side]));
    let is_tie = is_tie(cost, rival_cost);
    let wins = cost < rival_cost && !is_tie;
    let by_rows = match contrast.difference {
        Difference::Order => rows_of_joins([chosen, rival], rival_cost - cost, subject),
        _ => None,
    };
    let ending = if is_forced(run) && contrast.difference == Difference::Order {
        "The order is forced, so the optimizer has no say.".into()
    } else if is_tie {
        "That is a tie, so either would do.".into()
    } else if wins && target == Target::Truth {
        "So the optimizer's plan is still the best.".into()
    } else if wins && by_rows.is_some() {
        format!("Fewer rows are less work, so the optimizer chooses to {title}.")
    } else if wins {
        "The optimizer takes the cheaper way.".into()
    } else if target == Target::Truth {
        "The optimizer does not know that, and keeps the worse plan.".into()
    } else if run.whole_plan().is_ok() && cost <= rival_cost * search::FUZZ {
        "PostgreSQL takes costs within 1% for equal, and keeps the path that is better in another way or came first.".into()
    } else if contrast.difference == Difference::Grouping {
        "But the optimizer tries only groupings that promise to remove many rows.".into()
    } else {
        "But the optimizer did not compare these two, and missed the cheaper one.".to_string()
    };
    let evidence = by_rows.unwrap_or_else(|| {
        let amounts = Caption::new(opening)
            .number_as(role_of(cost, rival_cost), cost)
            .text(format!(" to {title}, and "))
            .number_as(role_of(rival_cost, cost), rival_cost)
            .text(format!(" to {rival_title}"));
        grouping([chosen, rival]).then(amounts.comparing(costs))
    });
    premise.then(evidence).text(format!(". {ending}"))
}

/// The smaller of two amounts stands out.
fn role_of(amount: f64, other: f64) -> Role {
    if amount < other && !is_tie(amount, other) {
        Role::Kept
    } else {
        Role::Strong
    }
}

fn is_forced(run: &Run) -> bool {
    run.largest_block()
        .is_some_and(|searched| searched.options.algorithm == WRITTEN)
}

fn lowered(title: &str) -> String {
    title[..1].to_lowercase() + &title[1..]
}

fn tables(caption: Caption, node: &Choice) -> Caption {
    let aliases = node.relations.iter().map(ToString::to_string).collect();
    let text = match node.relations.len() {
        1 => node.tables(),
        _ => format!("({})", node.tables()),
    };
    caption.text(text).linked(Link::Relations(aliases))
}

/// The table that the number bears on, by way of which it reaches the joins.
fn subject<'a>(run: &Run, parameter: &Parameter, root: &'a Choice) -> Option<&'a Choice> {
    let (mut ids, mut aliases) = (tables_of(parameter), Vec::new());
    ids.dedup();
    run.query().plan.walk(&mut |node| match &node.op {
        Op::Scan(scan) if ids == [scan.table.id] => aliases.push(scan.alias.clone()),
        _ => {}
    });
    let is_subject =
        |node: &&Choice| node.kind == ChoiceKind::Table && aliases.contains(&node.relations[0]);
    root.nodes().into_iter().find(is_subject)
}

fn premise(run: &Run, (parameter, target): (&Parameter, Target), table: &Choice) -> Caption {
    let filters = match parameter {
        Parameter::Correlation(_) => Some("both filters"),
        Parameter::Selectivity(_) => Some("its filters"),
        _ => None,
    };
    let opening = match target {
        Target::Belief => "The optimizer expects ",
        Target::Truth => "In truth the plan gets ",
    };
    let mut caption = tables(
        Caption::new(opening)
            .rows_as(Role::Strong, table.rows)
            .text(" from "),
        table,
    );
    let name = table_name(run.database().catalog(), tables_of(parameter)[0]);
    if !same_name(name, &table.relations[0]) {
        caption = caption.text(format!(" ({name})"));
    }
    caption.text(filters.map_or(". ".into(), |filters| format!(" after {filters}. ")))
}

/// What the joins that differ give, if that is the whole of the difference in cost.
fn rows_of_joins(
    [chosen, rival]: [&Choice; 2],
    saving: f64,
    subject: Option<&Choice>,
) -> Option<Caption> {
    let joins = [joins_only_in(chosen, rival), joins_only_in(rival, chosen)];
    let [own, other] = [0, 1].map(|side| joins[side].iter().map(|join| join.rows).sum::<f64>());
    // Fractions of a row all read alike, and would explain nothing.
    let is_readable = own.max(other) >= 1.0;
    if chosen.method.is_some()
        || !is_readable
        || (other - own - saving).abs() > 1e-6 * own.max(other)
    {
        return None;
    }
    let caption = match (&joins[0][..], &joins[1][..]) {
        (&[own], &[other]) => {
            // The join that the number reaches comes first, so the words stay in place across a flip.
            let is_apart = |join: &Choice| {
                subject.is_none_or(|table| !join.relations.contains(&table.relations[0]))
            };
            let mut both = [own, other];
            both.sort_by_key(|join| (is_apart(join), &join.relations));
            let [first, second] = both;
            joining("Joining ", first, second).then(joining(", and joining ", second, first))
        }
        _ => Caption::new("The joins that differ make ")
            .rows_as(role_of(own, other), own)
            .text(" in the chosen plan, and ")
            .rows_as(role_of(other, own), other)
            .text(" in the other"),
    };
    Some(caption.comparing(&[own, other]))
}

fn joining(opening: &str, join: &Choice, other: &Choice) -> Caption {
    let left = tables(Caption::new(opening), &join.inputs[0]);
    tables(left.text(" to "), &join.inputs[1])
        .text(" makes ")
        .rows_as(role_of(join.rows, other.rows), join.rows)
}

/// What an early grouping that only one plan has does to the rows.
fn grouping(roots: [&Choice; 2]) -> Caption {
    let mut nodes = roots.into_iter().flat_map(differing);
    let Some(grouping) = nodes.find(|node| node.kind == ChoiceKind::Grouping) else {
        return Caption::default();
    };
    Caption::new("Grouping early turns ")
        .rows_as(Role::Strong, grouping.inputs[0].rows)
        .text(" into ")
        .rows_as(Role::Strong, grouping.rows)
        .text(". ")
}
