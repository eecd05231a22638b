//! EXPLAIN gives each scan a name of its own. Where the query repeats one, the later get `_1`, `_2` and so on.

use plan::Name;
use plan::physical::Node;

/// The main query names its relations first, then its subqueries do, and then the subplans.
type Place = ((u32, u32), u32);

pub fn make_unique(root: &mut Node) {
    let mut named: Vec<(Place, Name)> = Vec::new();
    root.walk(&mut |node| {
        let name = node.alias.as_ref().or(node.stands_for.as_ref());
        named.extend(name.map(|name| ((node.level, node.position), name.clone())));
    });
    named.sort();
    named.dedup();
    for next in 0..named.len() {
        let (earlier, written) = (&named[..next], named[next].1.clone());
        let suffixed = (1..).map(|count| Name::from(format!("{written}_{count}")));
        let mut candidates = [written.clone()].into_iter().chain(suffixed);
        let name = candidates.find(|name| earlier.iter().all(|(_, taken)| taken != name));
        named[next].1 = name.unwrap_or(written);
    }
    rename(root, &named);
}

fn rename(node: &mut Node, named: &[(Place, Name)]) {
    if let Some(alias) = &mut node.alias
        && let Some((_, name)) = named
            .iter()
            .find(|(place, _)| *place == (node.level, node.position))
    {
        alias.clone_from(name);
    }
    node.children
        .iter_mut()
        .for_each(|child| rename(child, named));
}
