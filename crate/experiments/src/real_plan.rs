//! A real plan beside ours: its join tree, and its actual rows as truths.

use std::fmt;

use engine::beliefs::CardinalityEdit;
use io::explain::{RealNode, RealPlan, Role};
use optimizer::fork::JoinBlock;
use optimizer::join_order::tree_text;
use plan::{Catalog, Op, same_name};
use search::{JoinTree, RelSet};

use crate::prelude::*;
use crate::regret::Regret;

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RealComparison {
    /// Both as `search.tree` reads them.
    pub their_tree: String,
    pub our_tree: String,
    pub verdict: String,
    /// The actual rows that are true counts.
    pub counts: Vec<CardinalityEdit>,
    /// Our plan under those counts, if there are any.
    pub regret: Option<Regret>,
}

struct Matcher<'a> {
    block: &'a JoinBlock,
    catalog: &'a Catalog,
    /// The largest tree of joins so far.
    largest: Option<JoinTree>,
    counts: Vec<(RelSet, f64)>,
}

impl Matcher<'_> {
    /// By its alias, or else by its table if only one relation reads that.
    fn relation(&self, table: &str, alias: Option<&str>) -> Option<usize> {
        let relations = &self.block.relations;
        let readers: Vec<usize> = (0..relations.len())
            .filter(|&at| self.reads(at, table))
            .collect();
        match (alias, &readers[..]) {
            (Some(alias), _) => relations
                .iter()
                .position(|relation| same_name(&relation.alias, alias)),
            (None, [only]) => Some(*only),
            _ => None,
        }
    }

    /// Whether the relation reads the table, or a partitioned one of which it is a part.
    fn reads(&self, relation: usize, table: &str) -> bool {
        let is_it = |scanned: &plan::Table| {
            let partitions = self
                .catalog
                .descendants(scanned.id)
                .into_iter()
                .filter(|part| part.bounds.is_some());
            partitions
                .map(|part| &**part)
                .chain([scanned])
                .any(|part| same_name(&part.full_name.name, table))
        };
        let plan = &self.block.relations[relation].plan;
        plan.find(&mut |node| matches!(&node.op, Op::Scan(scan) if is_it(&scan.table)))
            .is_some()
    }

    /// The one relation that reads all the tables below an Append. PostgreSQL calls the parts of `t` `t_1`, `t_2`.
    fn appended(&self, append: &RealNode) -> Option<usize> {
        let relations = &self.block.relations;
        let (mut candidates, mut pending): (Vec<usize>, _) =
            ((0..relations.len()).collect(), vec![append]);
        while let Some(node) = pending.pop() {
            match &node.role {
                Role::Scan { table, alias } => {
                    candidates.retain(|&at| self.reads(at, table));
                    let stem = alias
                        .as_deref()
                        .map(|alias| alias.rsplit_once('_').map_or(alias, |(stem, _)| stem));
                    let is_named = |at: &usize| {
                        stem.is_some_and(|stem| same_name(&relations[*at].alias, stem))
                    };
                    if candidates.iter().any(is_named) {
                        candidates.retain(is_named);
                    }
                }
                Role::Append | Role::Relay | Role::Store | Role::Gather => {
                    pending.extend(node.inputs())
                }
                _ => return None,
            }
        }
        if let [only] = candidates[..] {
            Some(only)
        } else {
            None
        }
    }

    /// The tree of relations whose join the node outputs, if it does.
    fn tree(&mut self, node: &RealNode) -> Option<JoinTree> {
        let mut appended = None;
        if node.role == Role::Append {
            appended = self.appended(node);
        }
        let mut inputs = Vec::new();
        // One part of a relation says nothing of the whole.
        if appended.is_none() {
            for child in &node.children {
                let tree = self.tree(child);
                if !child.is_subplan {
                    inputs.push(tree);
                }
            }
        }
        let mut inputs = inputs.into_iter();
        let tree = |set, inputs| JoinTree {
            above: Vec::new(),
            set,
            rows: 0.0,
            cost: 0.0,
            inputs,
            path: Default::default(),
        };
        let tree = match &node.role {
            Role::Scan { table, alias, .. } => tree(
                RelSet::single(self.relation(table, alias.as_deref())?),
                None,
            ),
            Role::Append => tree(RelSet::single(appended?), None),
            Role::HashJoin | Role::MergeJoin | Role::NestedLoop => {
                let (left, right) = (inputs.next()??, inputs.next()??);
                if left.set.intersects(right.set) {
                    return None;
                }
                tree(left.set | right.set, Some(Box::new((left, right))))
            }
            Role::Relay | Role::Store | Role::Gather | Role::Filter => inputs.next()??,
            Role::Aggregate | Role::Limit | Role::Other => return None,
        };
        // A later node is nearer to the whole: it has applied a filter, or added up the workers.
        let count = match node.caveat {
            None => node.actual,
            Some(_) => None,
        };
        if count.is_some() || node.role == Role::Filter {
            self.counts.retain(|(set, _)| *set != tree.set);
        }
        if let Some(rows) = count {
            self.counts.push((tree.set, rows));
        }
        let most = self.largest.as_ref().map_or(0, |largest| largest.set.len());
        if tree.set.len() > most {
            self.largest = Some(tree.clone());
        }
        Some(tree)
    }
}

/// `real` must be a plan of this run's query.
pub fn compare_with_real(run: &Run, real: &RealPlan) -> Result<RealComparison> {
    if let Some(remark) = crate::early_grouping_remark(run) {
        let mut comparison = compare_with_real(&run.without_early_grouping()?, real)?;
        comparison.verdict += &remark;
        return Ok(comparison);
    }
    let searched = run
        .largest_block()
        .ok_or_else(|| Error::input("the query has no joins to compare"))?;
    let block = &searched.block;
    let ours = run.searches().oriented(searched, run.plan());
    let mut matcher = Matcher {
        block,
        catalog: run.database().catalog(),
        largest: None,
        counts: Vec::new(),
    };
    matcher.tree(&real.root);
    let Some(theirs) = matcher.largest.filter(|tree| tree.set == block.all()) else {
        let error = Error::input(format!(
            "{}'s plan has no join of just {}",
            real.engine,
            block.list(block.all())
        ));
        return Err(error.with_hint("is it a plan of this query?"));
    };
    let edit = |&(set, rows): &(RelSet, f64)| CardinalityEdit {
        relations: block.aliases(set).map(ToString::to_string).collect(),
        rows,
        propagate: false,
    };
    let counts: Vec<_> = matcher.counts.iter().map(edit).collect();
    let (their_tree, our_tree) = (tree_text(block, &theirs), tree_text(block, &ours));
    let engine = real.engine;
    let mut verdict = format!("{engine} joins the tables in the same order as Planscope.");
    if theirs.shape() != ours.shape() {
        verdict = format!("{engine} joins the tables in another order.");
        let mut settings = run.settings().clone();
        settings.search.tree = Some(their_tree.clone());
        if let Ok(forced) = run.with_settings(settings) {
            let [theirs, ours] = plan::caption::apart([&forced, run].map(|run| run.explain().cost));
            verdict += &format!(" By our estimates its order costs {theirs}, and ours {ours}.");
        }
    }
    let mut regret = None;
    if !counts.is_empty() {
        regret = Some(Regret::under(run, &counts)?);
    }
    Ok(RealComparison {
        their_tree,
        our_tree,
        verdict,
        counts,
        regret,
    })
}

impl fmt::Display for RealComparison {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{}", self.verdict)?;
        writeln!(f, "  theirs: {}", self.their_tree)?;
        writeln!(f, "  ours:   {}", self.our_tree)?;
        for count in &self.counts {
            let (set, rows) = (count.relations.join(" ⋈ "), number(count.rows));
            writeln!(f, "Measured: {set} has {rows} rows.")?;
        }
        if let Some(regret) = &self.regret {
            let times = number(regret.regret);
            writeln!(f, "Under those counts, our plan's regret is {times}.")?;
            for note in regret.sheet().notes {
                writeln!(f, "{note}")?;
            }
        }
        Ok(())
    }
}
