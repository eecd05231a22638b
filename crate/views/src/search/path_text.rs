//! A plan with its methods, on one line.

use optimizer::join_order::{SearchedBlock, join_symbol};
use optimizer::physical::scan_under;
use plan::JoinMethod;
use plan::physical::{Node, Operator};
use search::{JoinTree, Path, RelSet};

/// How a path reads or joins, in a word or two.
pub(super) fn method_name(searched: &SearchedBlock, path: &Path) -> String {
    if searched.plans_whole_level() {
        return path.name();
    }
    let name = match path.method() {
        Some(JoinMethod::PageLoop) => "page loop",
        Some(JoinMethod::BlockLoop) => "block loop",
        Some(JoinMethod::Index) => "index loop",
        Some(JoinMethod::Merge) => "merge",
        Some(JoinMethod::Hash) => "Grace hash",
        Some(JoinMethod::RowLoop) => "row loop",
        None if path.index.is_some() => "index",
        None => "scan",
    };
    name.into()
}

/// Joins more than `depth` levels down are written as their sets.
pub(super) fn physical_text(searched: &SearchedBlock, tree: &JoinTree, depth: usize) -> String {
    match searched.coster.describe(&searched.block.graph, tree) {
        Some(root) => in_explains_words(searched, &root, depth),
        None => in_textbook_words(searched, tree, depth),
    }
}

/// Such as `Nested Loop(Seq Scan o, Memoize(Index Scan u using users_pkey))`.
fn in_explains_words(searched: &SearchedBlock, node: &Node, depth: usize) -> String {
    if node.level != Node::default().level {
        return "subquery".into();
    }
    if let Some(alias) = node.alias.as_ref().or(node.stands_for.as_ref()) {
        let indexes: Vec<&str> = node.indexes().into_iter().map(|name| &**name).collect();
        return match indexes[..] {
            [] => format!("{} {alias}", node.name()),
            [first, _, _, ..] => format!("{} {alias} using {first} and others", node.name()),
            _ => format!("{} {alias} using {}", node.name(), indexes.join(" and ")),
        };
    }
    let depth = match depth.checked_sub(node.join.iter().count()) {
        Some(left) => left,
        None => return format!("{{{}}}", searched.block.list(RelSet(node.relations))),
    };
    let inputs = node
        .children
        .iter()
        .filter(|child| child.subplan.is_none() || child.level == node.level);
    let inputs: Vec<String> = inputs
        .map(|input| in_explains_words(searched, input, depth))
        .collect();
    match node.operator {
        _ if inputs.is_empty() => node.name(),
        Operator::Hash | Operator::Project => inputs.join(", "),
        _ => format!("{}({})", node.name(), inputs.join(", ")),
    }
}

/// Such as `merge(sort(scan R), index S.b)`.
fn in_textbook_words(searched: &SearchedBlock, tree: &JoinTree, depth: usize) -> String {
    let (block, path) = (&searched.block, tree.path.unwrap_or_default());
    let mut text = method_name(searched, &path);
    let Some((outer, inner)) = tree.inputs.as_deref() else {
        let relation = &block.relations[tree.set.lowest()];
        text += &format!(" {}", relation.alias);
        if let (Some(position), Some((_, scan))) = (path.index, scan_under(&relation.plan)) {
            let index = &searched.layout.indexes[tree.set.lowest()][usize::from(position)];
            let columns: Vec<&str> = index
                .columns
                .iter()
                .map(|&at| &*scan.table.columns[at].name)
                .collect();
            text += &format!(".{}", columns.join("+"));
        }
        return text;
    };
    if depth == 0 {
        return format!("{{{}}}", block.list(tree.set));
    }
    let input_text = |input: &JoinTree, side: usize| {
        let text = in_textbook_words(searched, input, depth - 1);
        if tree.sorts()[side] {
            format!("sort({text})")
        } else {
            text
        }
    };
    let symbol = join_symbol(block, outer.set, inner.set);
    if symbol != "⋈" {
        text += &format!(" {symbol}");
    }
    format!("{text}({}, {})", input_text(outer, 0), input_text(inner, 1))
}
