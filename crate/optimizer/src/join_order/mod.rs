//! The join ordering pass: forks each join block, searches it, and rebuilds it in the chosen order.

mod proposal;
mod rebuild;
mod search_block;
mod searches;
mod whole_plan;

use std::rc::Rc;

use plan::limits::RELATIONS_PER_BLOCK;
use plan::{Error, Plan, Result};
use search::Options;
use search::enumerate::{LEVELS, WRITTEN};
use smallvec::SmallVec;

pub use self::proposal::{Proposal, describe_edge, join_symbol, objection, quote_alias, tree_text};
pub use self::rebuild::rebuild;
pub use self::search_block::{GROUPED, Purpose, SearchedBlock};
pub(crate) use self::search_block::{Request, search_block};
pub use self::searches::Searches;
pub use self::whole_plan::{Gap, WholePlan};
use crate::Context;
use crate::cost::Methods;
use crate::fork::{JoinBlock, fork, groups, is_block};
use crate::physical::{Level, scan_under};
use crate::properties::order::RequiredOrder;
use crate::settings::SearchSettings;

pub fn run(plan: &Plan, cx: &mut Context) -> Result<Plan> {
    let in_setting = |error: Error| error.within("setting search.tree");
    let proposal = cx.env.settings.search.tree.as_deref().map(Proposal::parse);
    let proposal = proposal.transpose().map_err(in_setting)?;
    let mut pass = JoinOrder {
        whole: plan,
        proposal,
        fit: Fit::Untried,
        cx,
    };
    let ordered = if pass.cx.env.settings.search.cost_model.methods() == Methods::WholePlan {
        let (ordered, whole) = whole_plan::plan(&mut pass, plan)?;
        pass.cx.findings.whole_plan = Some(Rc::new(whole));
        ordered
    } else {
        pass.visit(plan, RequiredOrder::Any)?
    };
    match pass.fit {
        Fit::Mismatch { error, .. } => Err(in_setting(error)),
        Fit::Untried | Fit::Forced => Ok(ordered),
    }
}

struct JoinOrder<'a, 'cx> {
    whole: &'a Plan,
    /// The tree that the setting `search.tree` forces.
    proposal: Option<Proposal>,
    fit: Fit,
    cx: &'a mut Context<'cx>,
}

/// Whether the proposal has named the relations of any block.
enum Fit {
    Untried,
    /// Why it does not fit the largest block so far.
    Mismatch {
        relations: usize,
        error: Error,
    },
    Forced,
}

impl JoinOrder<'_, '_> {
    /// `required` is the order in which the reader of `plan` needs its rows.
    fn visit(&mut self, plan: &Plan, required: RequiredOrder) -> Result<Plan> {
        let is_root = self.is_table_with_paths(plan)
            || (is_block(plan, &self.cx.env.settings.search) && !self.is_overgrown(plan));
        if is_root {
            let root = self.visit_relations(plan)?;
            return Ok(self.order(&root, required, Level::default())?.0);
        }
        let below = required.below(plan);
        let inputs = plan.inputs.iter().map(|input| self.visit(input, below));
        Ok(plan.with_inputs(inputs.collect::<Result<SmallVec<[Plan; 2]>>>()?))
    }

    /// Blocks inside a block's relations are ordered first, since the relations' rows come from theirs.
    fn visit_relations(&mut self, plan: &Plan) -> Result<Plan> {
        if self.is_table_with_paths(plan) {
            return Ok(plan.clone());
        }
        if !is_block(plan, &self.cx.env.settings.search) {
            return self.visit(plan, RequiredOrder::Any);
        }
        let inputs = plan.inputs.iter().map(|input| self.visit_relations(input));
        Ok(plan.with_inputs(inputs.collect::<Result<SmallVec<[Plan; 2]>>>()?))
    }

    /// Where the search chooses access paths, it has a choice even for a table that is joined to nothing.
    fn is_table_with_paths(&self, plan: &Plan) -> bool {
        self.cx.env.settings.search.cost_model.methods() == Methods::ChosenInSearch
            && scan_under(plan).is_some()
    }

    /// Rewrites can merge blocks that were each within the limit. Such a one is ordered in parts, not refused.
    fn is_overgrown(&self, root: &Plan) -> bool {
        let settings = &self.cx.env.settings.search;
        let mut is_too_large = |plan: &Plan| relation_count(plan, settings) > RELATIONS_PER_BLOCK;
        let written = self.cx.findings.passes().first().map(|first| &first.plan);
        is_too_large(root) && written.is_some_and(|plan| plan.find(&mut is_too_large).is_none())
    }

    fn order(
        &mut self,
        root: &Plan,
        required: RequiredOrder,
        mut level: Level,
    ) -> Result<(Plan, Rc<SearchedBlock>)> {
        let block = fork(root, self.cx)?;
        let mut options = self.cx.env.settings.search_options();
        if options.algorithm == LEVELS {
            let settings = &self.cx.env.settings.postgres;
            (options.groups, options.links) = (groups(&block, settings), block.clauses().links());
            options.group_gate = settings
                .geqo
                .then_some(settings.geqo_threshold.min(u32::MAX.into()) as usize);
        }
        self.force(&block, &mut options)?;
        let number = self.cx.findings.searches.all().len();
        let repeated = self
            .cx
            .repeats
            .and_then(|earlier| earlier.blocks.get(number));
        if let Some(earlier) = repeated {
            level.appends = earlier.searched.layout.level.appends.clone();
        }
        let request = Request {
            purpose: Purpose::Query,
            context: self.whole,
            required,
            level,
            options,
            repeats: repeated.map(|decision| &decision.tree),
        };
        let (ordered, searched) = search_block(block, request, self.cx);
        self.cx.graft(root.id, &ordered);
        Ok((ordered, searched))
    }

    /// Makes the search take the proposed tree, if it names this block's relations.
    fn force(&mut self, block: &JoinBlock, options: &mut Options) -> Result<()> {
        let Some(proposal) = &self.proposal else {
            return Ok(());
        };
        match (proposal.joins(block), &self.fit) {
            (Ok(joins), _) => {
                if let Some((_, reason)) = objection(block, &joins) {
                    return Err(Error::input(format!("setting search.tree: {reason}")));
                }
                options.algorithm = WRITTEN;
                options.tree = Some(joins);
                self.fit = Fit::Forced;
            }
            (Err(_), Fit::Forced) => {}
            (Err(_), Fit::Mismatch { relations, .. }) if *relations >= block.relations.len() => {}
            (Err(error), _) => {
                self.fit = Fit::Mismatch {
                    relations: block.relations.len(),
                    error,
                }
            }
        }
        Ok(())
    }
}

fn relation_count(plan: &Plan, settings: &SearchSettings) -> usize {
    if !is_block(plan, settings) {
        return 1;
    }
    plan.inputs
        .iter()
        .map(|input| relation_count(input, settings))
        .sum()
}
