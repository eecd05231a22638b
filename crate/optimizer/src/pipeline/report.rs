//! How a pass tells of a rule that it applied or declined.
//!
//! A pass sees only a subtree, but each step shows the whole plan. So the journal keeps a copy of the
//! whole, and grafts each reported subtree onto it by node id. When nothing records there is no copy,
//! and a report is one branch.

use std::rc::Rc;

use plan::{
    Caption, ColumnId, ColumnSet, Expr, Identities, JoinKind, Link, Name, NodeId, Op, Plan,
    Predicate, PredicateId, Rule, RuleStep, Stage,
};

use super::Step;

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

    pub(super) fn open(pass: &'static str, stage: Stage, whole: Option<Plan>) -> Journal {
        Journal {
            pass: Some((pass, stage)),
            whole,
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
    pub fn applied(
        &mut self,
        rule: &'static Rule,
        before: &Plan,
        after: Plan,
        sentence: &str,
        mentions: &[&dyn Mention],
    ) -> Plan {
        self.graft(before.id, &after);
        self.report(rule, true, after.id, sentence, mentions);
        after
    }

    /// Reports a refusal that is worth knowing about.
    pub fn declined(
        &mut self,
        rule: &'static Rule,
        at: &Plan,
        sentence: &str,
        mentions: &[&dyn Mention],
    ) {
        self.report(rule, false, at.id, sentence, mentions);
    }

    /// Changes the plan that later steps show, without a step of its own.
    pub fn graft(&mut self, at: NodeId, subtree: &Plan) {
        self.edit(at, &mut |_| subtree.clone());
    }

    /// Like `graft`, given the node as the steps show it now.
    pub fn edit(&mut self, at: NodeId, change: &mut dyn FnMut(&Plan) -> Plan) {
        if let Some(whole) = &mut self.journal.whole {
            *whole = whole.edited(at, change);
        }
    }

    /// Records a step on the plan as `graft` and `edit` have left it.
    pub fn report(
        &mut self,
        rule: &'static Rule,
        applied: bool,
        at: NodeId,
        sentence: &str,
        mentions: &[&dyn Mention],
    ) {
        let journal = &mut self.journal;
        *(if applied {
            &mut journal.applied
        } else {
            &mut journal.declined
        }) += 1;
        let (Some(plan), Some((pass, stage))) = (journal.whole.clone(), journal.pass) else {
            return;
        };
        if journal.applied + journal.declined == Journal::STEP_LIMIT {
            journal.whole = None;
        }
        let (bag, chain) = (
            std::mem::take(&mut journal.bag),
            std::mem::take(&mut journal.chain),
        );
        self.record(|ids| {
            let mut said = Sentence {
                ids,
                caption: Caption::default(),
                nodes: vec![at],
                predicates: Vec::new(),
            };
            said.write(sentence, mentions);
            let Sentence {
                caption,
                nodes,
                predicates,
                ..
            } = said;
            Step::Rule(Rc::new(RuleStep {
                pass,
                stage,
                rule,
                applied,
                caption,
                nodes,
                predicates,
                bag,
                chain,
                plan,
            }))
        });
    }
}

/// A caption in the making, with what it has mentioned so far.
pub struct Sentence<'a> {
    pub ids: &'a Identities,
    caption: Caption,
    nodes: Vec<NodeId>,
    predicates: Vec<PredicateId>,
}

impl Sentence<'_> {
    const LONGEST_CODE: usize = 110;
    const LONGEST_LIST: usize = 4;
    const MOST_LIT: usize = 64;

    pub fn write(&mut self, template: &str, mentions: &[&dyn Mention]) {
        debug_assert_eq!(template.matches("{}").count(), mentions.len(), "{template}");
        let mut mentions = mentions.iter();
        for text in template.split("{}") {
            if !text.is_empty() {
                self.add(|caption| caption.text(text));
            }
            mentions
                .next()
                .into_iter()
                .for_each(|mention| mention.mention(self));
        }
    }

    pub fn add(&mut self, extend: impl FnOnce(Caption) -> Caption) {
        self.caption = extend(std::mem::take(&mut self.caption));
    }

    /// Names operators that the step does not touch.
    pub fn aside(&mut self, mention: &dyn Mention) {
        let touched = self.nodes.len();
        mention.mention(self);
        self.nodes.truncate(touched);
    }

    pub fn code(&mut self, mut text: String) {
        if let Some((cut, _)) = text.char_indices().nth(Self::LONGEST_CODE) {
            text.replace_range(cut.., "…");
        }
        self.add(|caption| caption.code(text));
    }

    /// `a`, `a and b`, `a, b, c and 5 more`.
    fn list(&mut self, items: &[&dyn Mention]) {
        let shown = if items.len() > Self::LONGEST_LIST {
            Self::LONGEST_LIST - 1
        } else {
            items.len()
        };
        for (index, item) in items[..shown].iter().enumerate() {
            let separator = if index == 0 {
                "{}"
            } else if index + 1 == items.len() {
                " and {}"
            } else {
                ", {}"
            };
            self.write(separator, &[*item]);
        }
        // Those that are only counted are still lit.
        let caption = std::mem::take(&mut self.caption);
        items[shown..]
            .iter()
            .take(Self::MOST_LIT)
            .for_each(|item| item.mention(self));
        self.caption = caption;
        match items.len() - shown {
            _ if items.is_empty() => self.write("nothing", &[]),
            0 => {}
            rest => self.write(" and {} more", &[&rest]),
        }
    }
}

/// Something that a sentence can name. It is turned into text only when a step is recorded.
pub trait Mention {
    fn mention(&self, sentence: &mut Sentence);
}

/// A mention that takes work to make.
pub struct Lazy<F: Fn(&mut Sentence)>(pub F);

impl<F: Fn(&mut Sentence)> Mention for Lazy<F> {
    fn mention(&self, sentence: &mut Sentence) {
        self.0(sentence)
    }
}

/// `1 row`, `20 rows`.
pub struct Rows(pub f64);

impl Mention for Rows {
    fn mention(&self, sentence: &mut Sentence) {
        sentence.write(
            if plan::caption::number(self.0) == "1" {
                "{} row"
            } else {
                "{} rows"
            },
            &[&self.0],
        );
    }
}

impl Mention for Expr {
    fn mention(&self, sentence: &mut Sentence) {
        sentence.code(sentence.ids.qualified().expr(self));
    }
}

impl Mention for Predicate {
    fn mention(&self, sentence: &mut Sentence) {
        self.expr.mention(sentence);
        sentence.add(|caption| caption.linked(Link::Predicate(self.id)));
        sentence.predicates.push(self.id);
    }
}

impl Mention for ColumnId {
    fn mention(&self, sentence: &mut Sentence) {
        sentence.code(sentence.ids.qualified().column(*self));
    }
}

impl Mention for ColumnSet {
    fn mention(&self, sentence: &mut Sentence) {
        self.iter().collect::<Vec<_>>().mention(sentence);
    }
}

/// A table by its alias; any other operator as `the LEFT JOIN` or `the sort`.
impl Mention for Plan {
    fn mention(&self, sentence: &mut Sentence) {
        let noun = |noun: &str| Caption::new("the ").strong(noun);
        let name = match &self.op {
            Op::Scan(scan) => Caption::default().code(&*scan.alias),
            Op::BufferScan(scan) => Caption::default().code(&*scan.alias),
            Op::With(cte) => Caption::default().code(&*cte.name),
            Op::Join(join) => match join.kind {
                _ if join.is_cross_product() => noun("cross product"),
                JoinKind::Inner => noun("join"),
                JoinKind::Left | JoinKind::Right | JoinKind::Full => {
                    noun(&format!("{} JOIN", join.kind.name().to_uppercase()))
                }
                kind => noun(&format!("{} join", kind.name())),
            },
            Op::Project(_) => noun("projection"),
            Op::SetOperation(set) => {
                noun(&format!("{:?}{}", set.kind, if set.all { " ALL" } else { "" }).to_uppercase())
            }
            Op::TopN { .. } => noun("top-N"),
            Op::Values { rows, .. } if rows.is_empty() => noun("empty result"),
            _ => noun(&self.op_name().to_lowercase()),
        };
        sentence.add(|caption| caption.then(name).linked(Link::Node(self.id)));
        if !sentence.nodes.contains(&self.id) {
            sentence.nodes.push(self.id);
        }
    }
}

impl Mention for Name {
    fn mention(&self, sentence: &mut Sentence) {
        sentence.code(self.to_string());
    }
}

impl Mention for str {
    fn mention(&self, sentence: &mut Sentence) {
        sentence.add(|caption| caption.text(self));
    }
}

impl Mention for f64 {
    fn mention(&self, sentence: &mut Sentence) {
        sentence.add(|caption| caption.number(*self));
    }
}

impl Mention for usize {
    fn mention(&self, sentence: &mut Sentence) {
        (*self as f64).mention(sentence);
    }
}

impl Mention for u64 {
    fn mention(&self, sentence: &mut Sentence) {
        (*self as f64).mention(sentence);
    }
}

impl<T: Mention> Mention for [T] {
    fn mention(&self, sentence: &mut Sentence) {
        sentence.list(
            &self
                .iter()
                .map(|item| item as &dyn Mention)
                .collect::<Vec<_>>(),
        );
    }
}

impl<T: Mention> Mention for Vec<T> {
    fn mention(&self, sentence: &mut Sentence) {
        self[..].mention(sentence);
    }
}

impl<T: Mention + ?Sized> Mention for &T {
    fn mention(&self, sentence: &mut Sentence) {
        (**self).mention(sentence);
    }
}
