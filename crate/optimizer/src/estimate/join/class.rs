//! Equality classes: columns that a query makes all equal are one fact, however many equalities say so.

use plan::statistics::TableColumn;
use plan::{ColumnId, Span};
use smallvec::SmallVec;

use super::product::Ratio;
use super::{Factor, Overlap, members};
use crate::estimate::column::plain_column;
use crate::estimate::condition::equal_sides;
use crate::estimate::figure::{filled, listed};
use crate::estimate::textbook::filter::UNKNOWN;
use crate::estimate::{Column, Figure, PlanEstimator, Scope};
use crate::fork::{JoinBlock, Relation};

/// Wider classes have too many subsets to price each by its common values.
pub const WIDEST_DETAILED: usize = 10;

/// One column of a class.
pub struct Member<'a> {
    pub relation: usize,
    pub id: ColumnId,
    pub column: Column<'a>,
    /// For derivations: the column's name, and where an equality mentions it.
    pub label: String,
    pub span: Span,
}

impl PartialEq for Member<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl<'a> Member<'a> {
    /// Its column is looked up later, once for all the equalities that mention it.
    pub(super) fn new(relation: usize, id: ColumnId) -> Member<'a> {
        Member {
            relation,
            id,
            column: Column::default(),
            label: String::new(),
            span: Span::NONE,
        }
    }

    pub(super) fn look_up<'cx: 'a>(&mut self, cx: &PlanEstimator<'cx>, relations: &[Relation]) {
        self.column = cx.find_column(Scope::Inputs(&[&relations[self.relation].plan]), self.id);
    }

    /// Whether a filter of their own table has made the two columns equal already.
    fn repeats(&self, other: &Member) -> bool {
        let Some(table) = &other.column.source else {
            return false;
        };
        let is_this_pair =
            |pair: [_; 2]| pair.contains(&Some(self.id)) && pair.contains(&Some(other.id));
        let mut equalities = table.predicates().filter_map(|it| equal_sides(&it.expr));
        self.relation == other.relation
            && equalities.any(|sides| is_this_pair(sides.map(plain_column)))
    }
}

/// How the rows of a class's sides are spread over its keys.
pub enum Spread {
    /// Every key is as common as any other: the selectivity is 1 over all distinct counts but the least.
    Uniform,
    /// Each side meets the one with the fewest keys. It holds the selectivity of each pair, row by row.
    Pairwise(Vec<f64>),
    /// The frequencies of each key are multiplied through all the sides.
    PerKey(Overlap),
}

/// What one member brings to the join.
pub struct Side {
    /// Its place among the members.
    pub member: usize,
    /// At least 1.
    pub distinct: f64,
    pub not_null: f64,
    relation: usize,
    position: Option<usize>,
    guessed: bool,
    label: String,
    span: Span,
}

/// The selectivity of an equality class, for any set that holds some of its relations.
pub struct Class {
    pub(super) relations: u64,
    /// Filters make every column equal to a constant.
    pub(super) pinned: bool,
    /// By ascending distinct values.
    pub sides: SmallVec<[Side; 2]>,
    pub spread: Spread,
}

impl Class {
    /// `describe` gives a column's distinct values and its null fraction, as the join meets it.
    pub fn uniform(members: &[Member], describe: impl Fn(&Column) -> (f64, f64)) -> Class {
        let mut class = Class {
            relations: 0,
            pinned: false,
            sides: SmallVec::with_capacity(members.len()),
            spread: Spread::Uniform,
        };
        for (at, member) in members.iter().enumerate() {
            let (distinct, nulls) = describe(&member.column);
            class.relations |= 1 << member.relation;
            class.sides.push(Side {
                member: at,
                distinct: distinct.max(1.0),
                not_null: 1.0 - nulls,
                relation: member.relation,
                position: member.column.position(),
                guessed: member.column.distinct.is_none(),
                label: member.label.clone(),
                span: member.span,
            });
        }
        class
            .sides
            .sort_by(|a, b| a.distinct.total_cmp(&b.distinct));
        class
    }

    /// The class as the estimator sees it. Columns that are equal before the join count as one.
    pub fn of(cx: &PlanEstimator, mut members: Vec<Member>) -> Class {
        for at in (1..members.len()).rev() {
            if members[..at].iter().any(|other| members[at].repeats(other)) {
                members.remove(at);
            }
        }
        // A subset of the sides is one word.
        members.truncate(64);
        if members.iter().any(|it| it.column.pinned().is_none()) {
            return cx.model.equality_class(cx, &members);
        }
        let mut class = Class::uniform(&members, |_| (1.0, 0.0));
        class.pinned = true;
        class
    }

    /// Whether the set holds two or more of its relations.
    #[inline]
    pub(super) fn links(&self, set: u64) -> bool {
        let held = set & self.relations;
        held & held.wrapping_sub(1) != 0
    }

    /// The stored columns of one relation that are in the class.
    pub(super) fn positions(&self, relation: usize) -> impl Iterator<Item = usize> {
        let own = self.sides.iter().filter(move |it| it.relation == relation);
        own.filter_map(|side| side.position)
    }

    /// Bit i says whether the set holds the relation of side i.
    #[inline]
    fn held_sides(&self, set: u64) -> u64 {
        let mut held = 0;
        for side in self.sides.iter().rev() {
            held = held << 1 | (set >> side.relation & 1);
        }
        held
    }

    pub(super) fn ratio(&self, set: u64) -> Ratio {
        let mut product = Ratio::times(1.0);
        self.for_each_ratio(set, |ratio| product = product * ratio);
        product
    }

    /// Its selectivity in parts, since the product of a wide class's alone may overflow.
    #[inline]
    pub(super) fn for_each_ratio(&self, set: u64, mut visit: impl FnMut(Ratio)) {
        let held = self.held_sides(set);
        let (first, others) = (held.trailing_zeros() as usize, members(held & (held - 1)));
        match &self.spread {
            Spread::Uniform => {
                visit(Ratio::times(self.sides[first].not_null));
                for side in others.map(|at| &self.sides[at]) {
                    visit(Ratio::times(side.not_null) * Ratio::over(side.distinct));
                }
            }
            Spread::Pairwise(pairs) => {
                for at in others {
                    visit(Ratio::times(pairs[first * self.sides.len() + at]));
                }
            }
            Spread::PerKey(overlap) => visit(Ratio::times(overlap.selectivity(held))),
        }
    }

    /// Its selectivity with a derivation.
    pub(super) fn factor(&self, cx: &PlanEstimator, set: u64) -> Factor {
        let held = self.held_sides(set);
        let sides = || members(held).map(|at| &self.sides[at]);
        let distinct = || sides().map(|side| side.distinct);
        let not_null = || sides().map(|side| side.not_null);
        let divisor = || match held.count_ones() {
            _ if self.pinned => "1, as filters leave one value".into(),
            2 => format!("max({})", listed(distinct(), ", ")),
            _ => listed(distinct().skip(1), " × ") + " distinct, all but the least",
        };
        let arithmetic = || match &self.spread {
            Spread::Uniform => format!("{} not NULL ÷ {}", listed(not_null(), " × "), divisor()),
            Spread::Pairwise(_) => {
                "common values that both sides list, and the rest ÷ ".to_string() + &divisor()
            }
            Spread::PerKey(overlap) => {
                let ((listed, rest), keys) = (overlap.parts(held), overlap.listed_keys());
                let template = format!("{{}} from {keys} listed keys + {{}} from the rest");
                filled(&template, &[listed, rest])
            }
        };
        let assumption = match self.spread {
            Spread::PerKey(_) => {
                "Listed keys meet by their shares of each side; the others are equally common."
            }
            _ if sides().all(|side| side.guessed) => UNKNOWN,
            _ => "Keys are equally common, and the smaller set of keys lies within the larger.",
        };
        // Dividing by distinct values keeps whole numbers whole.
        let divides = matches!(self.spread, Spread::Uniform) && not_null().all(|it| it == 1.0);
        let figure = if divides {
            cx.figure_with(distinct().skip(1).product(), divisor)
        } else {
            cx.figure_with(self.ratio(set).value(), arithmetic)
        };
        let labels = sides().map(|side| &*side.label);
        let last = sides().map(|it| it.span).max_by_key(|span| span.start);
        let figure = figure
            .assuming(assumption)
            .named(|| labels.collect::<Vec<_>>().join(" = "))
            .at(last.unwrap_or_default());
        Factor {
            relations: set & self.relations,
            divides,
            figure,
        }
    }
}

/// The selectivity of an equality of two columns, among all pairs of rows.
pub fn equal_columns<'a>(cx: &PlanEstimator, left: Column<'a>, right: Column<'a>) -> Figure {
    let mut members = vec![Member::new(0, ColumnId(0)), Member::new(1, ColumnId(1))];
    (members[0].column, members[1].column) = (left, right);
    let factor = Class::of(cx, members).factor(cx, 0b11);
    let selectivity = factor.ratio().value();
    factor.figure.then(selectivity, "inverted", &[])
}

impl PlanEstimator<'_> {
    /// The distinct values that a block's estimates take each of its stored join keys to have.
    pub fn key_values(&self, block: &JoinBlock) -> Vec<(TableColumn, f64)> {
        let mut values = Vec::new();
        for class in &block.classes {
            let mut members = Vec::new();
            for member in &class.members {
                let mut member = Member::new(member.relation, member.column);
                member.look_up(self, &block.relations);
                members.push(member);
            }
            for Member { column, .. } in &members {
                if let Some(stored) = column.stored {
                    values.push((stored, self.model.key_distinct(self, column, &members)));
                }
            }
        }
        values
    }
}
