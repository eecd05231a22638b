//! Comparisons and IN lists, in three-valued logic.

use super::{all_valid, by_dictionary, common_len, mask, zip};
use plan::value::double_key;
use plan::vector::{Data, Strings, Vector};
use plan::{Comparison, Value};

pub fn compare(comparison: Comparison, a: &Vector, b: &Vector) -> Vector {
    if a.len() == 1 && b.len() > 1 {
        return compare(comparison.flipped(), b, a);
    }
    if b.len() == 1
        && !comparison.is_null_safe()
        && let Some(result) = by_dictionary(a, &|words| Some(compare(comparison, &words, b)))
    {
        return result;
    }
    let both = [a.clone(), b.clone()];
    let mut holds = on_arrays(comparison, &a.unpadded(), &b.unpadded()).unwrap_or_else(|| {
        let at = |vector: &Vector, row: usize| vector.get(row.min(vector.len() - 1));
        (0..common_len(&both))
            .map(|row| comparison.holds(at(a, row).cmp(&at(b, row))))
            .collect()
    });
    match all_valid(&both) {
        Some(valid) if comparison.is_null_safe() => {
            let alike = zip(&mask::valid(a), &mask::valid(b), |a, b| a == b);
            for ((holds, &valid), alike) in holds.iter_mut().zip(valid.iter()).zip(alike) {
                let of_nulls = alike == (comparison == Comparison::NotDistinct);
                *holds = if valid { *holds } else { of_nulls };
            }
            Vector::from_bools(holds.into(), None)
        }
        valid => Vector::from_bools(holds.into(), valid),
    }
}

fn on_arrays(comparison: Comparison, a: &Vector, b: &Vector) -> Option<Vec<bool>> {
    if !a.ty.is_like(b.ty) {
        return None;
    }
    Some(match (&a.data, &b.data) {
        (Data::I32(a, _), Data::I32(b, _)) => ordered(comparison, a, b),
        (Data::F64(a), Data::F64(b)) => {
            let keys = |doubles: &[f64]| doubles.iter().map(|&n| double_key(n)).collect::<Vec<_>>();
            ordered(comparison, &keys(a), &keys(b))
        }
        (Data::Text(a, left), Data::Text(b, right)) => match comparison {
            Comparison::Equal | Comparison::NotEqual => {
                let wanted = comparison == Comparison::Equal;
                zip(
                    a,
                    b,
                    #[inline(always)]
                    |a, b| (left.get_bytes(a) == right.get_bytes(b)) == wanted,
                )
            }
            _ => zip(a, b, |a, b| {
                comparison.holds(left.get_bytes(a).cmp(right.get_bytes(b)))
            }),
        },
        (Data::Numeric(a), Data::Numeric(b)) => {
            let (a, b): (Vec<_>, Vec<_>) = (a.iter().collect(), b.iter().collect());
            zip(&a, &b, |a, b| comparison.holds(a.cmp(b)))
        }
        _ => ordered(comparison, &a.ints()?, &b.ints()?),
    })
}

/// Two loops, `=` and `<`, serve all the comparisons.
fn ordered<T: Copy + Ord>(comparison: Comparison, a: &[T], b: &[T]) -> Vec<bool> {
    use Comparison::*;
    let negated = matches!(
        comparison,
        NotEqual | Distinct | LessOrEqual | GreaterOrEqual
    );
    let (a, b) = match comparison {
        Greater | LessOrEqual => (b, a),
        _ => (a, b),
    };
    match comparison {
        Equal | NotEqual | Distinct | NotDistinct => zip(a, b, move |a, b| (a == b) != negated),
        _ => zip(a, b, move |a, b| (a < b) != negated),
    }
}

/// Up to this many numbers, a loop over the rows for each beats a search for each row.
const SHORT_LIST: usize = 10;

/// `needle IN (items)`.
pub fn is_in(needle: &Vector, items: &[&Value]) -> Vector {
    if let Some(result) = by_dictionary(needle, &|words| Some(is_in(&words, items))) {
        return result;
    }
    let present = || items.iter().copied().filter(|item| !item.is_null());
    let stored = |item: &Value| item.stored(needle.ty);
    let found = if let Data::Text(codes, strings) = &needle.unpadded().data {
        let items = present().filter_map(Value::unpadded).map(str::as_bytes);
        find_texts(codes, strings, items.collect())
    } else if let (Some(ints), Some(items)) = (needle.ints(), present().map(stored).collect()) {
        find_ints(&ints, items)
    } else {
        find_each(needle.values(), present().cloned().collect())
    };
    // With a NULL in the list, not finding the needle proves nothing.
    let valid = if items.iter().any(|item| item.is_null()) {
        Some(mask::and(&found, &mask::valid(needle)))
    } else {
        needle.valid.clone()
    };
    Vector::from_bools(found.into(), valid)
}

fn find_each<T: Ord>(needles: impl Iterator<Item = T>, mut items: Vec<T>) -> Vec<bool> {
    items.sort_unstable();
    let is_listed = |needle| items.binary_search(&needle).is_ok();
    needles.map(is_listed).collect()
}

fn find_ints(needles: &[i64], items: Vec<i64>) -> Vec<bool> {
    if items.len() > SHORT_LIST {
        return find_each(needles.iter().copied(), items);
    }
    let mut found = vec![false; needles.len()];
    for item in items {
        for (found, &needle) in found.iter_mut().zip(needles) {
            *found |= needle == item;
        }
    }
    found
}

fn find_texts(codes: &[u32], strings: &Strings, mut items: Vec<&[u8]>) -> Vec<bool> {
    items.sort_unstable();
    // Comparing text is slow, and most needles differ from every item in length or first byte.
    let sketch = |text: &[u8]| (text.len() * 37 + usize::from(*text.first().unwrap_or(&0))) % 1024;
    let mut sketched = [false; 1024];
    items.iter().for_each(|item| sketched[sketch(item)] = true);
    let needles = codes.iter().map(|&code| strings.get_bytes(code));
    let is_listed = |needle| sketched[sketch(needle)] && items.binary_search(&needle).is_ok();
    needles.map(is_listed).collect()
}
