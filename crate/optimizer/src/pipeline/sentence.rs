//! The caption of a rule's step: a template, and the things that it mentions.

use plan::{
    Caption, ColumnId, ColumnSet, Expr, Identities, JoinKind, Link, Name, NodeId, Op, Plan,
    Predicate, PredicateId,
};

use crate::rewrite::inspect::find_all;

/// A caption in the making, with what it has mentioned so far.
pub struct Sentence<'a> {
    pub ids: &'a Identities,
    pub(super) caption: Caption,
    pub(super) nodes: Vec<NodeId>,
    pub(super) predicates: Vec<PredicateId>,
}

impl<'a> Sentence<'a> {
    const LONGEST_CODE: usize = 110;
    const LONGEST_LIST: usize = 4;
    const MOST_LIT: usize = 64;

    pub(super) fn about(node: NodeId, ids: &'a Identities) -> Sentence<'a> {
        Sentence {
            ids,
            caption: Caption::default(),
            nodes: vec![node],
            predicates: Vec::new(),
        }
    }

    pub fn write(&mut self, template: &str, mentions: &[&dyn Mention]) {
        debug_assert_eq!(template.matches("{}").count(), mentions.len(), "{template}");
        let mut mentions = mentions.iter();
        for text in template.split("{}") {
            if !text.is_empty() {
                self.add(|caption| caption.text(text));
            }
            if let Some(mention) = mentions.next() {
                mention.mention(self);
            }
        }
    }

    pub fn add(&mut self, extend: impl FnOnce(Caption) -> Caption) {
        self.caption = extend(std::mem::take(&mut self.caption));
    }

    pub fn code(&mut self, mut text: String) {
        if let Some((cut, _)) = text.char_indices().nth(Self::LONGEST_CODE) {
            text.replace_range(cut.., "…");
        }
        self.add(|caption| caption.code(text));
    }

    /// `a`, `a and b`, `a, b, c and 5 more`.
    fn list(&mut self, items: &[&dyn Mention]) {
        if items.is_empty() {
            return self.write("nothing", &[]);
        }
        let mut shown = items.len();
        if shown > Self::LONGEST_LIST {
            shown = Self::LONGEST_LIST - 1;
        }
        for (index, item) in items[..shown].iter().enumerate() {
            let template = match index {
                0 => "{}",
                _ if index + 1 == items.len() => " and {}",
                _ => ", {}",
            };
            self.write(template, &[*item]);
        }
        // Those that are only counted are still lit.
        let caption = std::mem::take(&mut self.caption);
        for item in items[shown..].iter().take(Self::MOST_LIT) {
            item.mention(self);
        }
        self.caption = caption;
        if shown < items.len() {
            self.write(" and {} more", &[&(items.len() - shown)]);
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

/// `under 1 row`, `1 row`, `20 rows`.
pub struct Rows(pub f64);

impl Mention for Rows {
    fn mention(&self, sentence: &mut Sentence) {
        sentence.add(|caption| caption.rows(self.0));
    }
}

/// An estimate: `under 1 row`, `about 20 rows`.
pub struct AboutRows(pub f64);

impl Mention for AboutRows {
    fn mention(&self, sentence: &mut Sentence) {
        sentence.add(|caption| caption.about_rows(self.0));
    }
}

/// Names a subtree by its tables, without lighting them.
pub struct Tables<'a>(pub &'a Plan);

impl Mention for Tables<'_> {
    fn mention(&self, sentence: &mut Sentence) {
        let lit = sentence.nodes.len();
        find_all(self.0, &|node| node.inputs.is_empty()).mention(sentence);
        sentence.nodes.truncate(lit);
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
        let items: Vec<_> = self.iter().map(|item| item as &dyn Mention).collect();
        sentence.list(&items);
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
