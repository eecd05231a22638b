//! The join ordering pass: forks each join block, searches it, and rebuilds it in the chosen order.

mod proposal;
mod rebuild;

use std::rc::Rc;

use plan::{BlockStep, Error, NodeId, Plan, Result, Step};
use search::{Algorithm, JoinTree, Log, Options, Outcome, RelSet};

pub use self::proposal::{Proposal, describe_edge, join_symbol, objection, tree_text};
pub use self::rebuild::rebuild;
use crate::Context;
use crate::fork::{JoinBlock, fork, is_block};
use crate::indexes::scan_under;
use crate::page_io::Layout;
use crate::properties::order::RequiredOrder;
use crate::settings::CostKind;

/// A join block, and what the search made of it.
#[derive(Debug)]
pub struct SearchedBlock {
    pub block: JoinBlock,
    /// The whole plan before the pass, where an estimator finds the CTEs that the block reads.
    pub context: Plan,
    pub options: Options,
    pub outcome: Outcome,
    /// The operator that each join of the tree became.
    pub nodes: Vec<(RelSet, NodeId)>,
    /// With costs in pages, what the search's orders and indexes stand for.
    pub layout: Option<Layout>,
}

/// What a [`BlockStep`] holds.
pub struct RecordedBlock {
    pub searched: Rc<SearchedBlock>,
    pub log: Log,
}

pub fn run(plan: &Plan, cx: &mut Context) -> Result<Plan> {
    let proposal = cx
        .env
        .settings
        .search
        .tree
        .as_deref()
        .map(Proposal::parse)
        .transpose();
    let proposal = proposal.map_err(|error| error.within("setting search.tree"))?;
    let mut pass = JoinOrder {
        whole: plan,
        proposal,
        mismatch: None,
        forced: false,
        cx,
    };
    let ordered = pass.visit(plan, false, RequiredOrder::Any)?;
    match pass.mismatch {
        Some((_, error)) if !pass.forced => Err(error.within("setting search.tree")),
        _ => Ok(ordered),
    }
}

struct JoinOrder<'a, 'cx> {
    whole: &'a Plan,
    proposal: Option<Proposal>,
    /// Why the proposal does not fit the largest block so far, and that block's size.
    mismatch: Option<(usize, Error)>,
    forced: bool,
    cx: &'a mut Context<'cx>,
}

impl JoinOrder<'_, '_> {
    /// Blocks inside a relation are ordered first, since the relation's rows come from theirs.
    fn visit(&mut self, plan: &Plan, inside_block: bool, wanted: RequiredOrder) -> Result<Plan> {
        let settings = &self.cx.env.settings.search;
        let in_pages = settings.cost_model == CostKind::PageIo;
        // With costs in pages, even a table that is joined to nothing has access paths to choose from.
        let is_table = in_pages && scan_under(plan).is_some();
        let in_block =
            is_table || (is_block(plan, settings) && (inside_block || !self.is_overgrown(plan)));
        let below = if in_pages && !in_block {
            wanted.below(plan)
        } else {
            RequiredOrder::Any
        };
        let inputs = plan
            .inputs
            .iter()
            .map(|input| self.visit(input, in_block, below));
        let plan = plan.with_inputs(inputs.collect::<Result<smallvec::SmallVec<[Plan; 2]>>>()?);
        if in_block && !inside_block {
            self.order(&plan, wanted)
        } else {
            Ok(plan)
        }
    }

    /// Rewrites can merge blocks that were each within the limit. Such a one is ordered in parts, not refused.
    fn is_overgrown(&self, root: &Plan) -> bool {
        fn size(plan: &Plan, settings: &crate::settings::SearchSettings) -> usize {
            if is_block(plan, settings) {
                plan.inputs.iter().map(|input| size(input, settings)).sum()
            } else {
                1
            }
        }
        let mut is_too_large = |plan: &Plan| {
            size(plan, &self.cx.env.settings.search) > plan::limits::RELATIONS_PER_BLOCK
        };
        let written = self.cx.findings.passes().first().map(|first| &first.plan);
        is_too_large(root) && written.is_some_and(|plan| plan.find(&mut is_too_large).is_none())
    }

    fn order(&mut self, root: &Plan, wanted: RequiredOrder) -> Result<Plan> {
        let block = fork(root, self.cx)?;
        let mut options = self.cx.env.settings.search.options();
        self.force(&block, &mut options)?;

        let cx = &mut *self.cx;
        let in_pages = cx.env.settings.search.cost_model == CostKind::PageIo;
        let layout = in_pages.then(|| Layout::new(&block, wanted, cx.env));
        let (outcome, log) = {
            let estimator = cx.estimator(self.whole);
            options.pages = layout
                .as_ref()
                .map(|layout| layout.model(&block, cx.env, &estimator).into());
            let estimates = estimator.block(&block);
            for (node, rows) in estimator.filtered_rows(&block) {
                cx.findings.notes.set_rows(node, rows);
            }
            let mut rows = |set: RelSet| estimates.rows(set);
            if cx.is_recording() {
                let pairs = cx
                    .findings
                    .expected_pairs
                    .get(cx.findings.blocks.len())
                    .copied()
                    .unwrap_or(0);
                let (outcome, log) = search::record(&block.graph, &mut rows, &options, pairs);
                (outcome, Some(log))
            } else {
                (search::search(&block.graph, &mut rows, &options), None)
            }
        };
        let keeps_sides = options.cost.chooses_sides() || options.tree.is_some() || in_pages;
        let (ordered, nodes) = rebuild(&block, &outcome.tree, keeps_sides, cx);
        if let Some(layout) = &layout {
            layout.choose(&block, &outcome.tree, &nodes, &mut cx.findings.choices);
        }
        let searched = Rc::new(SearchedBlock {
            block,
            context: self.whole.clone(),
            options,
            outcome,
            nodes,
            layout,
        });
        cx.findings.blocks.push(searched.clone());
        if let Some(log) = log {
            let plan = cx.journal.whole().unwrap_or(self.whole).clone();
            cx.record(|_| {
                Step::Block(BlockStep {
                    plan,
                    trace: Rc::new(RecordedBlock { searched, log }),
                })
            });
            cx.graft(root.id, &ordered);
        }
        Ok(ordered)
    }

    /// Makes the search take the proposed tree, if it names this block's relations.
    fn force(&mut self, block: &JoinBlock, options: &mut Options) -> Result<()> {
        let Some(proposal) = &self.proposal else {
            return Ok(());
        };
        match proposal.joins(block) {
            Ok(joins) => {
                if let Some((_, reason)) = objection(block, &joins) {
                    return Err(Error::input(format!("setting search.tree: {reason}")));
                }
                (options.algorithm, options.tree, self.forced) =
                    (Algorithm::Written, Some(joins), true);
            }
            Err(error)
                if self
                    .mismatch
                    .as_ref()
                    .is_none_or(|(size, _)| *size < block.relations.len()) =>
            {
                self.mismatch = Some((block.relations.len(), error));
            }
            Err(_) => {}
        }
        Ok(())
    }
}

impl SearchedBlock {
    /// The chosen tree with the build side of each join on the right, as later passes left it in `plan`.
    pub fn oriented(&self, plan: &Plan) -> JoinTree {
        let mut tree = self.outcome.tree.clone();
        self.orient(&mut tree, plan);
        tree
    }

    fn orient(&self, tree: &mut JoinTree, plan: &Plan) {
        let Some((left, right)) = tree.inputs.as_deref_mut() else {
            return;
        };
        let id = self
            .nodes
            .iter()
            .find(|(set, _)| *set == tree.set)
            .map(|(_, id)| *id);
        let node = plan.find(&mut |node| Some(node.id) == id);
        if let Some((node, join)) = node.and_then(|node| Some((node, node.as_join()?))) {
            let of_left = |id: NodeId| {
                left.set.iter().any(|index| {
                    self.block.relations[index]
                        .plan
                        .find(&mut |n| n.id == id)
                        .is_some()
                })
            };
            if node.inputs[join.build.index()]
                .find(&mut |node| node.inputs.is_empty() && of_left(node.id))
                .is_some()
            {
                std::mem::swap(left, right);
            }
        }
        self.orient(left, plan);
        self.orient(right, plan);
    }
}
