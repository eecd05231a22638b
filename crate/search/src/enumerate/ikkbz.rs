//! IKKBZ (Ibaraki and Kameda 1984; Krishnamurthy, Boral and Zaniolo 1986), and the linearized DP that is
//! built on it (Neumann and Radke 2018).
//!
//! For an acyclic graph with independent selectivities, IKKBZ finds the left-deep order of least Cout in
//! polynomial time. Any other graph is first cut down to its most selective spanning tree.

use petgraph::unionfind::UnionFind;

use crate::{Algorithm, Enumerator, Flow, Hypergraph, Memo, Note, RelSet, Sides};

/// Relations that must stay next to each other, in this order.
#[derive(Clone, Debug)]
pub struct Module {
    pub relations: smallvec::SmallVec<[u8; 16]>,
    /// The paper's T: by how much joining them multiplies the rows.
    pub growth: f64,
    /// The paper's C: what joining them costs for each incoming row.
    pub cost: f64,
}

impl Module {
    /// Modules are best joined in ascending rank.
    pub fn rank(&self) -> f64 {
        (self.growth - 1.0) / self.cost.max(f64::MIN_POSITIVE)
    }

    fn append(&mut self, next: &Module) {
        self.relations.extend_from_slice(&next.relations);
        self.cost = (self.cost + self.growth * next.cost).min(f64::MAX);
        self.growth = (self.growth * next.growth).min(f64::MAX);
    }
}

/// A relation of a precedence tree, which can only be joined after its parent.
#[derive(Clone, Debug)]
pub struct PrecedenceNode {
    pub parent: usize,
    pub selectivity: f64,
    /// The relation by itself.
    pub module: Module,
}

/// The best order that starts with one relation.
#[derive(Clone, Debug)]
pub struct Precedence {
    pub root: usize,
    /// Every relation but the root, parents first.
    pub nodes: Vec<PrecedenceNode>,
    /// The tree as one chain in ascending rank.
    pub chain: Vec<Module>,
    /// The order's Cout, going by the spanning tree alone.
    pub cost: f64,
}

impl Precedence {
    pub fn order(&self) -> Vec<usize> {
        let rest = self
            .chain
            .iter()
            .flat_map(|module| module.relations.iter().map(|&r| usize::from(r)));
        std::iter::once(self.root).chain(rest).collect()
    }
}

/// One precedence tree for each root.
pub fn precedence_trees(
    graph: &Hypergraph,
    rows: &mut dyn FnMut(RelSet) -> f64,
) -> Vec<Precedence> {
    let sizes: Vec<f64> = graph
        .all()
        .iter()
        .map(|relation| rows(RelSet::single(relation)))
        .collect();
    let tree = spanning_tree(graph, &sizes, rows);
    let rooted_at = |root: usize| {
        let mut nodes = Vec::new();
        let chain = chain_below(&tree, &sizes, root, root, &mut nodes);
        let mut whole = Module {
            relations: Default::default(),
            growth: sizes[root],
            cost: 0.0,
        };
        chain.iter().for_each(|module| whole.append(module));
        Precedence {
            root,
            nodes,
            chain,
            cost: whole.cost,
        }
    };
    graph.all().iter().map(rooted_at).collect()
}

/// For each relation, its neighbours in the tree and the selectivities of those edges.
type SpanningTree = Vec<Vec<(usize, f64)>>;

/// Kruskal's algorithm. A hyperedge has no selectivity between two relations, and is taken last.
fn spanning_tree(
    graph: &Hypergraph,
    sizes: &[f64],
    rows: &mut dyn FnMut(RelSet) -> f64,
) -> SpanningTree {
    let mut edges: Vec<(bool, f64, usize, usize)> = Vec::new();
    for edge in graph.edges() {
        let (a, b) = (edge.left.lowest(), edge.right.lowest());
        let product = sizes[a] * sizes[b];
        let selectivity = if edge.is_simple() && product > 0.0 {
            rows(edge.relations()) / product
        } else {
            1.0
        };
        edges.push((!edge.is_simple(), selectivity, a, b));
    }
    edges.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    let mut components = UnionFind::new(sizes.len());
    let mut tree = vec![Vec::new(); sizes.len()];
    for (_, selectivity, a, b) in edges {
        if components.union(a, b) {
            tree[a].push((b, selectivity));
            tree[b].push((a, selectivity));
        }
    }
    tree
}

/// The descendants of `relation` as one chain in ascending rank.
fn chain_below(
    tree: &SpanningTree,
    sizes: &[f64],
    relation: usize,
    parent: usize,
    nodes: &mut Vec<PrecedenceNode>,
) -> Vec<Module> {
    let mut merged = Vec::new();
    for &(child, selectivity) in tree[relation].iter().filter(|(child, _)| *child != parent) {
        let growth = selectivity * sizes[child];
        let mut head = Module {
            relations: smallvec::smallvec![child as u8],
            growth,
            cost: growth,
        };
        nodes.push(PrecedenceNode {
            parent: relation,
            selectivity,
            module: head.clone(),
        });
        let mut below = chain_below(tree, sizes, child, relation, nodes)
            .into_iter()
            .peekable();
        // What would rather go before its ancestor follows it at once.
        while let Some(next) = below.next_if(|next| next.rank() < head.rank()) {
            head.append(&next);
        }
        merged.push(head);
        merged.extend(below);
    }
    merged.sort_by(|a, b| a.rank().total_cmp(&b.rank()));
    merged
}

pub const IKKBZ: Algorithm = &Ikkbz;

struct Ikkbz;

impl Enumerator for Ikkbz {
    fn name(&self) -> &'static str {
        "ikkbz"
    }

    fn title(&self) -> &'static str {
        "IKKBZ"
    }

    fn description(&self) -> &'static str {
        "tries each relation as the first, and sorts the others by rank: how much each grows the result for what it costs."
    }

    fn sides(&self) -> Sides {
        Sides::LeftDeep
    }

    fn enumerate(&self, graph: &Hypergraph, memo: &mut Memo) -> Flow {
        for precedence in precedence_trees(graph, &mut |set| memo.rows(set)) {
            memo.note(Note::Root(precedence.root));
            let mut waiting: Vec<RelSet> =
                precedence.order().into_iter().map(RelSet::single).collect();
            let mut joined = waiting.remove(0);
            // A relation that cannot be joined yet is put off until it can.
            while let Some(at) = waiting
                .iter()
                .position(|&next| memo.try_extend(joined, next))
            {
                joined |= waiting.remove(at);
            }
        }
        Flow::Continue(())
    }
}

pub const LINEARIZED: Algorithm = &Linearized;

struct Linearized;

impl Enumerator for Linearized {
    fn name(&self) -> &'static str {
        "linearized"
    }

    fn title(&self) -> &'static str {
        "Linearized DP"
    }

    fn description(&self) -> &'static str {
        "takes IKKBZ's best order, and finds the best way to bracket it."
    }

    fn enumerate(&self, graph: &Hypergraph, memo: &mut Memo) -> Flow {
        let trees = precedence_trees(graph, &mut |set| memo.rows(set));
        let Some(best) = trees.iter().min_by(|a, b| a.cost.total_cmp(&b.cost)) else {
            return Flow::Continue(());
        };
        memo.note(Note::Root(best.root));
        let order = best.order();
        let mut prefixes = vec![RelSet::EMPTY];
        for (index, &relation) in order.iter().enumerate() {
            prefixes.push(prefixes[index] | RelSet::single(relation));
        }
        for length in 2..=order.len() {
            for start in 0..=order.len() - length {
                let end = start + length;
                for middle in start + 1..end {
                    memo.try_join(
                        prefixes[middle] - prefixes[start],
                        prefixes[end] - prefixes[middle],
                    );
                }
            }
        }
        Flow::Continue(())
    }
}
