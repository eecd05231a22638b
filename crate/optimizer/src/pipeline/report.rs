//! How a pass tells of a rule that it applied or declined.
//!
//! A pass sees only a subtree, but each step shows the whole plan. So the journal keeps a copy of the
//! whole, and grafts each reported subtree onto it by node id. When nothing records there is no copy,
//! and a report is one branch.

use std::rc::Rc;

use plan::{NodeId, Plan, Predicate, Rule, RuleStep, Stage};

use super::{Mention, Sentence, Step};
use crate::Context;

/// Declares a pass's rules as `CONSTANT = "name": "algebra"`, and lists them in `RULES`.
macro_rules! rules {
    ($($constant:ident = $name:literal: $algebra:literal),+ $(,)?) => {
        $(pub(crate) static $constant: plan::Rule = plan::Rule { name: $name, algebra: $algebra };)+
        pub(crate) static RULES: &[&plan::Rule] = &[$(&$constant),+];
    };
}
pub(crate) use rules;

/// The state of the pass that is running.
#[derive(Default)]
pub struct Journal {
    pass: Option<(&'static str, Stage)>,
    whole: Option<Plan>,
    /// Shown beside the next step.
    pub bag: Vec<Predicate>,
    pub chain: Vec<plan::Inference>,
    pub(super) applied: usize,
    pub(super) declined: usize,
}

impl Journal {
    /// Each step holds a plan, so a pass over a huge query stops recording after this many.
    pub const STEP_LIMIT: usize = 1000;

    pub(super) fn open(pass: &'static str, stage: Stage, whole: Plan) -> Journal {
        Journal {
            pass: Some((pass, stage)),
            whole: Some(whole),
            ..Journal::default()
        }
    }

    /// The whole plan as of the last report, if something is recording.
    pub fn whole(&self) -> Option<&Plan> {
        self.whole.as_ref()
    }
}

impl Context<'_> {
    /// Reports that the subtree `before` has become `after`, and returns `after`. Each `{}` in
    /// `sentence` stands for the next of `mentions`.
    pub(crate) fn applied(
        &mut self,
        rule: &'static Rule,
        before: &Plan,
        after: Plan,
        sentence: &str,
        mentions: &[&dyn Mention],
    ) -> Plan {
        self.graft(before.id, &after);
        self.report_applied(rule, after.id, sentence, mentions);
        after
    }

    /// Reports a refusal that is worth knowing about.
    pub(crate) fn declined(
        &mut self,
        rule: &'static Rule,
        at: &Plan,
        sentence: &str,
        mentions: &[&dyn Mention],
    ) {
        self.report_declined(rule, at.id, sentence, mentions);
    }

    /// Changes the plan that later steps show, without a step of its own.
    pub(crate) fn graft(&mut self, at: NodeId, subtree: &Plan) {
        self.edit(at, &mut |_| subtree.clone());
    }

    /// Like `graft`, given the node as the steps show it now.
    pub(crate) fn edit(&mut self, at: NodeId, change: &mut dyn FnMut(&Plan) -> Plan) {
        if let Some(whole) = &mut self.journal.whole {
            *whole = whole.edited(at, change);
        }
    }

    /// Records a rule that fired, on the plan as `graft` and `edit` have left it.
    pub(crate) fn report_applied(
        &mut self,
        rule: &'static Rule,
        at: NodeId,
        sentence: &str,
        mentions: &[&dyn Mention],
    ) {
        self.journal.applied += 1;
        if let Some(mut step) = self.rule_step(rule, at, sentence, mentions) {
            step.applied = true;
            self.record(|| Step::Rule(Rc::new(step)));
        }
    }

    pub(crate) fn report_declined(
        &mut self,
        rule: &'static Rule,
        at: NodeId,
        sentence: &str,
        mentions: &[&dyn Mention],
    ) {
        self.journal.declined += 1;
        if let Some(step) = self.rule_step(rule, at, sentence, mentions) {
            self.record(|| Step::Rule(Rc::new(step)));
        }
    }

    /// `None` if nothing is recording.
    fn rule_step(
        &mut self,
        rule: &'static Rule,
        at: NodeId,
        sentence: &str,
        mentions: &[&dyn Mention],
    ) -> Option<RuleStep> {
        let journal = &mut self.journal;
        let (plan, (pass, stage)) = (journal.whole.clone()?, journal.pass?);
        if journal.applied + journal.declined == Journal::STEP_LIMIT {
            journal.whole = None;
        }
        let mut said = Sentence::about(at, &self.ids);
        said.write(sentence, mentions);
        said.add(plan::Caption::comparing_all);
        Some(RuleStep {
            pass,
            stage,
            rule,
            applied: false,
            caption: said.caption,
            nodes: said.nodes,
            predicates: said.predicates,
            bag: std::mem::take(&mut journal.bag),
            chain: std::mem::take(&mut journal.chain),
            plan,
        })
    }
}
