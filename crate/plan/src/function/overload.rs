//! Chooses among a function's overloads, by the rules in PostgreSQL's manual under "Type Conversion".
//!
//! An argument whose type is still open, a quoted literal or a NULL, is given as `DataType::Null`.

use std::iter::zip;

use smallvec::SmallVec;

use crate::DataType;

/// The types to which a call's arguments must be cast, and the type of its result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    pub arguments: SmallVec<[DataType; 3]>,
    pub result: DataType,
}

impl Signature {
    pub(super) fn new(arguments: &[DataType], result: DataType) -> Signature {
        Signature {
            arguments: arguments.into(),
            result,
        }
    }
}

/// Parameters and result. Where PostgreSQL finds a call ambiguous, the earlier overload is taken.
pub(super) type Overloads<'a> = &'a [Overload<'a>];
type Overload<'a> = (&'a [DataType], DataType);
type Candidates<'a> = SmallVec<[&'a Overload<'a>; 8]>;

pub(super) fn choose(overloads: Overloads, given: &[DataType]) -> Option<Signature> {
    let mut candidates = taking(overloads, given, DataType::casts_implicitly_to);
    if candidates.is_empty() {
        candidates = taking(overloads, given, casts_leniently);
    }
    let is_exact = |given: DataType, wanted: DataType| given.base() == wanted;
    let is_preferred =
        |given: DataType, wanted: DataType| wanted.is_preferred() && given.has_category_of(wanted);
    keep_best(&mut candidates, given, &is_exact);
    keep_best(&mut candidates, given, &|given, wanted| {
        is_exact(given, wanted) || is_preferred(given, wanted)
    });
    for open in (0..given.len()).filter(|&at| given[at] == DataType::Null) {
        keep_if_any(&mut candidates, &|overload| overload.0[open].is_text());
        keep_if_any(&mut candidates, &|overload| overload.0[open].is_preferred());
    }
    let &&(wanted, result) = candidates.first()?;
    // A decimal of one scale needs no cast to be a NUMERIC, and an integer only a new label.
    let argument = |(given, &wanted): (&DataType, &DataType)| match given.fixed_scale() {
        Some(scale) if wanted == DataType::Numeric => DataType::scaled(scale),
        _ => wanted,
    };
    Some(Signature {
        arguments: given.iter().zip(wanted).map(argument).collect(),
        result,
    })
}

/// For an operator between two operands, one that is open is first tried as the other's type.
pub(super) fn choose_operator(overloads: Overloads, given: &[DataType]) -> Option<Signature> {
    if let [DataType::Null, known] | [known, DataType::Null] = *given
        && let Some(same) = overloads.iter().find(|(own, _)| *own == [known.base(); 2])
    {
        return choose(std::slice::from_ref(same), given);
    }
    choose(overloads, given)
}

/// What other engines take and PostgreSQL refuses, as in `make_date(extract(year FROM d), 1, 1)`
/// or `lower(mood)` on an enum.
fn casts_leniently(given: DataType, wanted: DataType) -> bool {
    match (given, wanted) {
        (_, DataType::Integer) if given.fixed_scale() == Some(0) => true,
        (DataType::Enum(_) | DataType::Uuid, DataType::Text) => true,
        _ => given.casts_implicitly_to(wanted),
    }
}

fn taking<'a>(
    overloads: Overloads<'a>,
    given: &[DataType],
    casts: fn(DataType, DataType) -> bool,
) -> Candidates<'a> {
    let takes = |(wanted, _): &&Overload| {
        wanted.len() == given.len() && zip(given, *wanted).all(|(&from, &to)| casts(from, to))
    };
    overloads.iter().filter(takes).collect()
}

/// Keeps those with the most parameters that suit their arguments, of which the open ones do not count.
fn keep_best(
    candidates: &mut Candidates,
    given: &[DataType],
    suits: &dyn Fn(DataType, DataType) -> bool,
) {
    if candidates.len() < 2 {
        return;
    }
    let score = |overload: &Overload| {
        zip(given, overload.0)
            .filter(|&(&given, &wanted)| given != DataType::Null && suits(given, wanted))
            .count()
    };
    let best = candidates.iter().map(|overload| score(overload)).max();
    candidates.retain(|overload| Some(score(overload)) == best);
}

fn keep_if_any(candidates: &mut Candidates, test: &dyn Fn(&Overload) -> bool) {
    if candidates.iter().any(|overload| test(overload)) {
        candidates.retain(|overload| test(overload));
    }
}
