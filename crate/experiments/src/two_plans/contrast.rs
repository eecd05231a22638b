//! Where two plans differ, and what to call each for that.

use optimizer::decisions::Decisions;
use plan::Name;

use crate::plans::{Choice, ChoiceKind, FULL_SCAN, list};

/// Plans of up to this many tables are shown whole.
const MOST_UNFOLDED: usize = 4;

/// One or two plans, the chosen one first.
pub struct Contrast {
    pub roots: Vec<Choice>,
    pub titles: Vec<String>,
    pub difference: Difference,
    /// The tables that are joined above the roots.
    pub later: usize,
}

/// The weightiest way in which they differ.
#[derive(Clone, Copy, PartialEq)]
pub enum Difference {
    Grouping,
    Order,
    Method,
    /// There is no rival, or it differs only in what is not drawn.
    None,
}

impl Contrast {
    pub fn of(plans: &[Decisions]) -> Contrast {
        let mut forests = plans.iter().map(Choice::all_of);
        let (chosen, rival) = (forests.next().unwrap_or_default(), forests.next());
        let Some(rival) = rival else {
            let root = chosen.into_iter().max_by_key(|tree| tree.relations.len());
            return Contrast {
                roots: root.into_iter().collect(),
                titles: vec!["The plan".into()],
                difference: Difference::None,
                later: 0,
            };
        };
        let mut pairs: Vec<[Choice; 2]> = chosen.into_iter().zip(rival).map(Into::into).collect();
        for [a, b] in &mut pairs {
            mark(a, &b.nodes());
            mark(b, &a.nodes());
        }
        let weight =
            |pair: &[Choice; 2]| (pair.iter().any(has_difference), pair[0].relations.len());
        let mut roots = pairs
            .into_iter()
            .max_by_key(weight)
            .map_or(Vec::new(), Vec::from);
        let (difference, titles) = titles(&roots);
        let later = fold(&mut roots);
        Contrast {
            roots,
            titles,
            difference,
            later,
        }
    }
}

pub fn differing(root: &Choice) -> Vec<&Choice> {
    let nodes = root.nodes().into_iter();
    nodes.filter(|node| node.differs).collect()
}

fn has_difference(node: &Choice) -> bool {
    node.differs || node.inputs.iter().any(has_difference)
}

/// Sides matter only to a join that has a method.
fn mark(node: &mut Choice, others: &[&Choice]) {
    let is_mirror_of = |other: &Choice| match (&node.inputs[..], &other.inputs[..]) {
        ([outer, _], [_, inner]) => node.method.is_some() && outer.relations == inner.relations,
        _ => false,
    };
    let twin = others.iter().find(|other| node.has_same_input(other));
    node.differs = twin.is_none_or(|twin| {
        twin.method != node.method || twin.then != node.then || is_mirror_of(twin)
    });
    for input in &mut node.inputs {
        mark(input, others);
    }
}

/// Leaves out what both plans do above their differences and below them, and counts the tables above.
fn fold(roots: &mut [Choice]) -> usize {
    let [a, b] = roots else { return 0 };
    let tables = a.relations.len();
    if tables <= MOST_UNFOLDED || !(has_difference(a) || has_difference(b)) {
        return 0;
    }
    while let (Some(x), Some(y)) = (only_differing_input(a), only_differing_input(b))
        && x.kind == ChoiceKind::Join
        && x.has_same_input(y)
    {
        (*a, *b) = (x.clone(), y.clone());
    }
    let whole = [a.clone(), b.clone()];
    fold_below(a, &whole[1].nodes());
    fold_below(b, &whole[0].nodes());
    tables - a.relations.len()
}

fn only_differing_input(node: &Choice) -> Option<&Choice> {
    let mut differing = node.inputs.iter().filter(|input| has_difference(input));
    differing
        .next()
        .filter(|_| !node.differs && differing.next().is_none())
}

fn fold_below(node: &mut Choice, others: &[&Choice]) {
    for input in &mut node.inputs {
        let is_alike = |other: &&Choice| input.has_same_input(other) && !has_difference(other);
        if !has_difference(input) && others.iter().any(is_alike) {
            input.inputs.clear();
        }
        fold_below(input, others);
    }
}

fn titles(roots: &[Choice]) -> (Difference, Vec<String>) {
    let [a, b] = roots else {
        return (Difference::None, Vec::new());
    };
    let (in_a, in_b) = (differing(a), differing(b));
    let groupings =
        [&in_a, &in_b].map(|nodes| nodes.iter().find(|node| node.kind == ChoiceKind::Grouping));
    if groupings.iter().any(Option::is_some) {
        let title = |grouping: Option<&&Choice>| match grouping {
            Some(grouping) => format!("Group {} early", grouping.tables()),
            None => "Group at the end".into(),
        };
        return (Difference::Grouping, groupings.map(title).into());
    }
    let (own_a, own_b) = (joins_only_in(a, b), joins_only_in(b, a));
    // Whichever plan is chosen, each must get the same title.
    if let Some(first) = own_a
        .iter()
        .chain(&own_b)
        .min_by_key(|join| (join.relations.len(), &join.relations))
        && let (Some(x), Some(y)) = (nearest_to(first, &own_a), nearest_to(first, &own_b))
    {
        return (
            Difference::Order,
            vec![order_title(x, y), order_title(y, x)],
        );
    }
    let twins = in_a
        .iter()
        .filter_map(|&own| Some((own, *in_b.iter().find(|other| own.has_same_input(other))?)));
    // A join's method says more than how it makes its tables be read, and either more than what follows.
    let weight = |(x, y): &(&Choice, &Choice)| (is_done_alike(x, y), x.kind != ChoiceKind::Join);
    match twins.min_by_key(weight) {
        Some((x, y)) if is_done_alike(x, y) => {
            (Difference::Method, vec![step_title(x, y), step_title(y, x)])
        }
        Some((x, y)) => (
            Difference::Method,
            vec![method_title(x, y), method_title(y, x)],
        ),
        None => (
            Difference::None,
            vec!["Use this plan".into(), "Use another plan".into()],
        ),
    }
}

/// The joins of sets that the other plan never has, inputs first.
pub fn joins_only_in<'a>(root: &'a Choice, other: &Choice) -> Vec<&'a Choice> {
    let others = other.nodes();
    let is_own = |node: &&Choice| {
        node.kind == ChoiceKind::Join && !others.iter().any(|other| node.has_same_input(other))
    };
    root.nodes().into_iter().filter(is_own).collect()
}

/// The smallest of the joins that share a table with `other`.
fn nearest_to<'a>(other: &Choice, joins: &[&'a Choice]) -> Option<&'a Choice> {
    let is_apart = |join: &Choice| {
        !join
            .relations
            .iter()
            .any(|alias| other.relations.contains(alias))
    };
    joins
        .iter()
        .copied()
        .min_by_key(|join| (is_apart(join), join.relations.len(), &join.relations))
}

fn order_title(own: &Choice, other: &Choice) -> String {
    let relations = own.relations.iter().cloned();
    let apart: Vec<Name> = relations
        .filter(|alias| !other.relations.contains(alias))
        .collect();
    if apart.is_empty() {
        format!("Join {} first", own.tables())
    } else if own.relations.len() == 2 && other.relations.len() == 2 {
        format!("Start with {}", list(&apart))
    } else {
        format!("Join {} sooner", list(&apart))
    }
}

/// Whether they differ only in the operators that follow.
fn is_done_alike(a: &Choice, b: &Choice) -> bool {
    let outer = |node: &'_ Choice| node.inputs.first().map(|input| input.relations.clone());
    a.method == b.method && outer(a) == outer(b)
}

fn step_title(own: &Choice, other: &Choice) -> String {
    let only_in = |a: &Choice, b: &Choice| a.then.iter().find(|it| !b.then.contains(it)).cloned();
    match (only_in(own, other), only_in(other, own)) {
        (Some(step), _) => format!("Use {step}"),
        (None, Some(step)) => format!("Do without {step}"),
        (None, None) => format!("Use {}", own.then.join(", then ")),
    }
}

fn method_title(own: &Choice, other: &Choice) -> String {
    let method = own.method.as_deref().unwrap_or_default();
    let is_mirror = own.method == other.method;
    match &own.inputs[..] {
        [_, built] if is_mirror && method.ends_with("hash join") => {
            format!("Build the hash table on {}", built.tables())
        }
        [outer, _] if is_mirror => format!("Put {} in the outer loop", outer.tables()),
        [_, _] if method.starts_with("index") => format!("Use an {method}"),
        [_, _] => format!("Use a {method}"),
        _ if method.starts_with("index") => format!("Use the {method}"),
        _ if method.starts_with("bitmap") => format!("Use a {method}"),
        _ => {
            let how = method.strip_prefix(FULL_SCAN).unwrap_or_default();
            format!("Read all of {}{how}", own.tables())
        }
    }
}
