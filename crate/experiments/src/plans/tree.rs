//! A plan's decisions as a tree of named tables, joins and early groupings.

use optimizer::decisions::{BlockDecision, Decisions, Lookup};
use optimizer::join_order::{Purpose, SearchedBlock, join_symbol, quote_alias};
use optimizer::physical::scan_under;
use plan::{JoinMethod, Name};
use search::JoinTree;
use serde::Serialize;
use ts_rs::TS;

use super::operators;

/// A list names no more tables than this.
const MOST_NAMED: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ChoiceKind {
    Table,
    Join,
    Grouping,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Choice {
    pub kind: ChoiceKind,
    /// By alias, in the order of the query.
    pub relations: Vec<Name>,
    /// Such as ⋈ or γ. A table has none.
    pub symbol: &'static str,
    /// Such as `merge join`, where the cost model chooses one.
    pub method: Option<String>,
    /// The operators that its rows then pass, such as `Sort`, where the cost model chooses those too.
    pub then: Vec<String>,
    pub rows: f64,
    /// Whether the plan that it is compared with lacks it.
    pub differs: bool,
    /// A join that has none is folded.
    pub inputs: Vec<Choice>,
}

struct Builder<'a> {
    block: &'a BlockDecision,
    lookups: &'a [Lookup],
    /// Otherwise a join's inputs go in the order of the query.
    keeps_sides: bool,
}

impl Choice {
    /// A tree for each join block, and then for each other table that could be read through an index.
    pub fn all_of(plan: &Decisions) -> Vec<Choice> {
        let blocks = plan.blocks.iter();
        let mut trees: Vec<Choice> = blocks
            .map(|block| Choice::of_block(block, &plan.lookups))
            .collect();
        for lookup in &plan.lookups {
            if !trees
                .iter()
                .any(|tree| tree.relations.contains(&lookup.alias))
            {
                trees.push(Choice::table(
                    &lookup.alias,
                    Some(access(lookup)),
                    lookup.rows,
                ));
            }
        }
        trees
    }

    pub(super) fn of_block(block: &BlockDecision, lookups: &[Lookup]) -> Choice {
        Builder {
            block,
            lookups,
            keeps_sides: block.by_sides(),
        }
        .root()
    }

    pub(crate) fn as_searched(block: &BlockDecision) -> Choice {
        Builder {
            block,
            lookups: &[],
            keeps_sides: true,
        }
        .root()
    }

    fn table(alias: &Name, method: Option<String>, rows: f64) -> Choice {
        Choice {
            kind: ChoiceKind::Table,
            relations: vec![alias.clone()],
            symbol: "",
            method,
            then: Vec::new(),
            rows,
            differs: false,
            inputs: Vec::new(),
        }
    }

    /// Every node, inputs first.
    pub fn nodes(&self) -> Vec<&Choice> {
        let mut nodes: Vec<&Choice> = self.inputs.iter().flat_map(Choice::nodes).collect();
        nodes.push(self);
        nodes
    }

    /// Whether both do one kind of thing to the same tables.
    pub fn has_same_input(&self, other: &Choice) -> bool {
        self.kind == other.kind && self.relations == other.relations
    }

    /// `a`, `a and b`, `a, b and 3 more`.
    pub fn tables(&self) -> String {
        list(&self.relations)
    }

    /// The joins, as `search.tree` reads them.
    pub(super) fn order(&self) -> String {
        match &self.inputs[..] {
            [left, right] if right.relations.len() > 1 => {
                format!("{} {} ({})", left.order(), self.symbol, right.order())
            }
            [left, right] => format!("{} {} {}", left.order(), self.symbol, right.order()),
            [grouped] => grouped.order(),
            _ => quote_alias(&self.relations[0]),
        }
    }

    /// Such as `γ(a ⋈ b) ⋈ c`, or `a ⋈ [merge join] b [index b_pkey]`.
    pub(super) fn description(&self) -> String {
        let method = self.method.as_ref().filter(|method| *method != FULL_SCAN);
        let steps: Vec<&str> = method
            .into_iter()
            .chain(&self.then)
            .map(|it| &**it)
            .collect();
        let method = match steps[..] {
            [] => String::new(),
            _ => format!(" [{}]", steps.join(", ")),
        };
        match &self.inputs[..] {
            [left, right] => {
                let (a, b, symbol) = (left.description(), right.description(), self.symbol);
                match right.kind {
                    ChoiceKind::Join => format!("{a} {symbol}{method} ({b})"),
                    _ => format!("{a} {symbol}{method} {b}"),
                }
            }
            [grouped] => format!("{}({})", self.symbol, grouped.description()),
            _ => format!("{}{method}", self.relations[0]),
        }
    }
}

pub fn list(names: &[Name]) -> String {
    match names {
        [] => String::new(),
        [only] => only.to_string(),
        [first @ .., last] if names.len() <= MOST_NAMED => {
            format!("{} and {last}", first.join(", "))
        }
        _ => format!(
            "{} and {} more",
            names[..MOST_NAMED - 1].join(", "),
            names.len() + 1 - MOST_NAMED
        ),
    }
}

pub const FULL_SCAN: &str = "full scan";

fn access(lookup: &Lookup) -> String {
    if lookup.is_taken {
        format!("index {}", lookup.index)
    } else {
        FULL_SCAN.into()
    }
}

impl Builder<'_> {
    fn root(&self) -> Choice {
        match &self.block.grouping {
            Some(grouping) => self.node(&grouping.above, &grouping.above.solution.tree),
            None => self.node(&self.block.searched, &self.block.tree),
        }
    }

    fn node(&self, searched: &SearchedBlock, tree: &JoinTree) -> Choice {
        let Some((left, right)) = tree.inputs.as_deref() else {
            return self.leaf(searched, tree);
        };
        let mut sides = [left, right].map(|input| (input.set, self.node(searched, input)));
        if !self.keeps_sides {
            sides.sort_by_key(|(_, input)| self.position(&input.relations[0]));
        }
        let [(left_set, left), (right_set, right)] = sides;
        let mut relations = [&left.relations[..], &right.relations[..]].concat();
        relations.sort_by_cached_key(|alias| self.position(alias));
        Choice {
            kind: ChoiceKind::Join,
            relations,
            symbol: join_symbol(&searched.block, left_set, right_set),
            method: self.join_method(searched, tree),
            then: operators::above(tree),
            rows: tree.rows,
            differs: false,
            inputs: vec![left, right],
        }
    }

    fn leaf(&self, searched: &SearchedBlock, tree: &JoinTree) -> Choice {
        let number = tree.set.lowest();
        if let Purpose::AboveGrouping { relation, below } = &searched.purpose
            && *relation == number
        {
            let input = self.node(below, &below.solution.tree);
            return Choice {
                kind: ChoiceKind::Grouping,
                relations: input.relations.clone(),
                symbol: "γ",
                method: None,
                then: Vec::new(),
                rows: tree.rows,
                differs: false,
                inputs: vec![input],
            };
        }
        let alias = &searched.block.relations[number].alias;
        if let Some(scan) = tree.described(&searched.block.graph, &*self.block.coster) {
            return Choice {
                then: operators::above(tree),
                ..Choice::table(alias, operators::access(&scan), tree.rows)
            };
        }
        let method = match tree.path.map(|path| path.index) {
            Some(Some(index)) => Some(format!(
                "index {}",
                searched.layout.indexes[number][usize::from(index)].name
            )),
            Some(None) => Some(FULL_SCAN.into()),
            None if self.lookups.is_empty() => None,
            None => Some(self.lookup(searched, tree).map_or(FULL_SCAN.into(), access)),
        };
        Choice::table(alias, method, tree.rows)
    }

    fn join_method(&self, searched: &SearchedBlock, tree: &JoinTree) -> Option<String> {
        let (left, right) = tree.inputs.as_deref()?;
        let looks_up = |input| {
            self.lookup(searched, input)
                .is_some_and(|lookup| lookup.is_join && lookup.is_taken)
        };
        let method = match tree.path.and_then(|path| path.method()) {
            Some(JoinMethod::PageLoop) => "page loop join",
            Some(JoinMethod::BlockLoop) => "block loop join",
            Some(JoinMethod::Index) => "index loop join",
            Some(JoinMethod::Merge) => "merge join",
            Some(JoinMethod::Hash) if tree.path?.is_parallel => "parallel hash join",
            Some(JoinMethod::Hash) => "hash join",
            Some(JoinMethod::RowLoop) => "nested loop",
            None if looks_up(left) || looks_up(right) => "index loop join",
            None if self.block.by_sides() || !self.lookups.is_empty() => "hash join",
            None => return None,
        };
        Some(method.into())
    }

    /// The last that was weighed for a table, which is the one that was taken if any was.
    fn lookup(&self, searched: &SearchedBlock, tree: &JoinTree) -> Option<&Lookup> {
        let (leaf, _) = scan_under(&searched.block.relations[tree.set.lowest()].plan)?;
        self.lookups
            .iter()
            .rfind(|lookup| tree.set.is_single() && lookup.scan == leaf.id)
    }

    /// In the query's own block. The blocks round an early grouping number their relations otherwise.
    fn position(&self, alias: &Name) -> (Option<usize>, Name) {
        let mut relations = self.block.searched.block.relations.iter();
        (
            relations.position(|relation| relation.alias == *alias),
            alias.clone(),
        )
    }
}
