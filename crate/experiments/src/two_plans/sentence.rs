//! Why the chosen plan wins, in one sentence with the real numbers.

use engine::Run;
use engine::beliefs::{Parameter, Target};
use optimizer::cost::Methods;
use plan::{Caption, Link, Op, Role};
use search::enumerate::WRITTEN;

use super::contrast::{Contrast, Difference, differing, joins_only_in};
use super::question::tables_of;
use crate::plans::{Choice, ChoiceKind};

/// Costs that are nearer than this share of themselves are a tie.
const TIE: f64 = 1e-9;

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
    costs: &[f64],
) -> Caption {
    let ([chosen, rival], &[cost, rival_cost]) = (&contrast.roots[..], costs) else {
        return Caption::new("This plan costs ")
            .number_as(Role::Strong, costs[0])
            .text(".");
    };
    let [title, rival_title] = [0, 1].map(|side| lowered(&contrast.titles[side]));
    let is_tie = (cost - rival_cost).abs() <= TIE * cost;
    let wins = cost < rival_cost && !is_tie;
    let by_rows = match contrast.difference {
        Difference::Order => rows_of_joins([chosen, rival], rival_cost - cost, wins),
        _ => None,
    };
    let choice = if by_rows.is_some() {
        format!("chooses to {title}")
    } else {
        "takes the cheaper way".into()
    };
    let evidence = by_rows.unwrap_or_else(|| {
        let amounts = Caption::new("it costs ")
            .number_as(Role::Kept, cost)
            .text(format!(" to {title} and "))
            .number_as(Role::Strong, rival_cost)
            .text(format!(" to {rival_title}"));
        grouping([chosen, rival]).then(amounts.comparing(costs))
    });
    let ending = if is_forced(run) && contrast.difference == Difference::Order {
        ". The order is forced, so the optimizer has no say.".into()
    } else if wins && target == Target::Truth {
        ", so the optimizer's plan is still the best.".into()
    } else if wins {
        format!(", so the optimizer {choice}.")
    } else if is_tie {
        ". That is a tie, so either would do.".into()
    } else if target == Target::Truth {
        ". The optimizer does not know that, and keeps to its plan.".into()
    } else if contrast.difference == Difference::Grouping {
        ", but the optimizer tries only groupings that promise to remove many rows.".into()
    } else {
        ", but the optimizer did not compare these two, and missed the cheaper one.".to_string()
    };
    let mut sentence = premise(run, (parameter, target), chosen)
        .then(evidence)
        .text(ending);
    // Every clause starts with a word of ours.
    if let Some(first) = sentence.0.first_mut() {
        first.text[..1].make_ascii_uppercase();
    }
    sentence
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

/// The rows of the table that the number bears on, which is how the number reaches the joins.
fn premise(run: &Run, (parameter, target): (&Parameter, Target), root: &Choice) -> Caption {
    let (mut ids, mut aliases) = (tables_of(parameter), Vec::new());
    ids.dedup();
    run.query().plan.walk(&mut |node| match &node.op {
        Op::Scan(scan) if ids == [scan.table.id] => aliases.push(scan.alias.clone()),
        _ => {}
    });
    let is_subject =
        |node: &&Choice| node.kind == ChoiceKind::Table && aliases.contains(&node.relations[0]);
    let Some(table) = root.nodes().into_iter().find(is_subject) else {
        return Caption::default();
    };
    let verb = match target {
        Target::Belief => " expected from ",
        Target::Truth => " really coming from ",
    };
    tables(
        Caption::new("with ")
            .rows_as(Role::Strong, table.rows)
            .text(verb),
        table,
    )
    .text(", ")
}

/// What the joins that differ give, if that is the whole of the difference in cost.
fn rows_of_joins([chosen, rival]: [&Choice; 2], saving: f64, wins: bool) -> Option<Caption> {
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
    let joining = |caption: Caption, join: &Choice| {
        tables(
            tables(caption.text("joining "), &join.inputs[0]).text(" to "),
            &join.inputs[1],
        )
    };
    let only = if wins && own >= 1.0 { "only " } else { "" };
    let caption = match (&joins[0][..], &joins[1][..]) {
        ([first], [second]) => {
            let rival = joining(Caption::default(), second)
                .text(" would make ")
                .rows_as(Role::Strong, other);
            joining(rival.text(", while "), first)
                .text(format!(" makes {only}"))
                .rows_as(Role::Kept, own)
        }
        _ => Caption::new(format!("the joins that differ make {only}"))
            .rows_as(Role::Kept, own)
            .text(" in the chosen plan, against ")
            .rows_as(Role::Strong, other)
            .text(" in the other"),
    };
    Some(caption.comparing(&[own, other]))
}

/// What an early grouping that only one plan has does to the rows.
fn grouping(roots: [&Choice; 2]) -> Caption {
    let mut nodes = roots.into_iter().flat_map(differing);
    let Some(grouping) = nodes.find(|node| node.kind == ChoiceKind::Grouping) else {
        return Caption::default();
    };
    Caption::new("the early grouping turns ")
        .rows_as(Role::Strong, grouping.inputs[0].rows)
        .text(" into ")
        .rows_as(Role::Strong, grouping.rows)
        .text(". In all ")
}
