//! GROUP BY: its keys, its grouping sets, and GROUPING.

use plan::{Assignment, Comparison, DataType, Error, Expr, ExprKind, GroupingSets, Result, Value};
use sqlparser::ast::{self, GroupByExpr, GroupByWithModifier};

use super::Binder;
use super::scope::Field;

/// As in PostgreSQL.
const MAX_GROUPING_SETS: usize = 4096;

/// Each grouping set, as positions among the keys.
type Sets = Vec<Vec<usize>>;

#[derive(Default)]
pub(super) struct Groups {
    pub keys: Vec<Expr>,
    /// `None` for a plain GROUP BY.
    pub sets: Option<Sets>,
}

impl<'a> Binder<'a> {
    /// `None` if there is no GROUP BY.
    pub(super) fn group_by(
        &mut self,
        clause: &'a GroupByExpr,
        items: &[Field],
    ) -> Result<Option<Groups>> {
        let mut keys = Vec::new();
        let (mut sets, modifiers) = match clause {
            GroupByExpr::Expressions(written, _) if written.is_empty() => return Ok(None),
            GroupByExpr::Expressions(written, modifiers) => {
                let mut sets = vec![Vec::new()];
                for expr in written {
                    let factor = self.scalar_clause("GROUP BY", &mut |binder| {
                        binder.grouping_sets(expr, items, &mut keys)
                    })?;
                    refuse_too_many(sets.len() * factor.len())?;
                    sets = sets
                        .iter()
                        .flat_map(|set| factor.iter().map(|more| [&set[..], more].concat()))
                        .collect();
                }
                (sets, modifiers)
            }
            GroupByExpr::All(modifiers) => {
                for item in items {
                    let is_key = item.value.reads_columns()
                        && self.refuse_set_functions(&item.value, "").is_ok();
                    if is_key && !keys.contains(&item.value) {
                        keys.push(item.value.clone());
                    }
                }
                (vec![(0..keys.len()).collect()], modifiers)
            }
        };
        let singletons: Sets = (0..keys.len()).map(|key| vec![key]).collect();
        match modifiers.as_slice() {
            [] => {}
            [GroupByWithModifier::Rollup] => sets = rollup(&singletons),
            [GroupByWithModifier::Cube] => sets = cube(&singletons)?,
            [.., other] => return Err(Error::unsupported(format!("GROUP BY … {other}"))),
        }
        for set in &mut sets {
            set.sort_unstable();
            set.dedup();
        }
        let sets = if sets.len() > 1 { Some(sets) } else { None };
        Ok(Some(Groups { keys, sets }))
    }

    fn grouping_sets(
        &mut self,
        expr: &'a ast::Expr,
        items: &[Field],
        keys: &mut Vec<Expr>,
    ) -> Result<Sets> {
        let mut lists = |lists: &'a [Vec<ast::Expr>]| -> Result<Sets> {
            lists
                .iter()
                .map(|list| self.group_keys(list, items, keys))
                .collect()
        };
        match expr {
            ast::Expr::GroupingSets(sets) => lists(sets),
            ast::Expr::Rollup(parts) => Ok(rollup(&lists(parts)?)),
            ast::Expr::Cube(parts) => cube(&lists(parts)?),
            ast::Expr::Tuple(list) => lists(std::slice::from_ref(list)),
            key => {
                let set = self.group_keys(std::slice::from_ref(key), items, keys)?;
                Ok(vec![set])
            }
        }
    }

    fn group_keys(
        &mut self,
        list: &'a [ast::Expr],
        items: &[Field],
        keys: &mut Vec<Expr>,
    ) -> Result<Vec<usize>> {
        let mut positions = Vec::new();
        for written in list {
            let key = self.group_key(written, items)?;
            self.refuse_set_functions(&key, "GROUP BY")
                .map_err(|error| error.at(self.tokens.expr(written)))?;
            let known = keys.iter().position(|known| *known == key);
            positions.push(known.unwrap_or(keys.len()));
            if known.is_none() {
                keys.push(key);
            }
        }
        Ok(positions)
    }
}

/// `GROUPING(a, b)`: a bit for each argument, set where the row's grouping set omits it.
pub(super) fn grouping_value(
    args: &[Expr],
    groups: &[Assignment],
    sets: Option<&GroupingSets>,
) -> Result<Expr> {
    let position = |arg: &Expr| groups.iter().position(|group| group.expr == *arg);
    let keys: Option<Vec<_>> = args.iter().map(position).collect();
    let keys = keys.ok_or_else(|| Error::input("the arguments of GROUPING must be in GROUP BY"))?;
    let integer = |n: usize| Expr::literal(Value::Int(n as i64), DataType::Integer);
    let Some(GroupingSets { sets, id }) = sets else {
        return Ok(integer(0));
    };
    let mut branches = Vec::new();
    for (number, set) in sets.iter().enumerate() {
        if number + 1 < sets.len() {
            let id = Expr::column(*id, DataType::Integer);
            branches.push(Expr::compare(Comparison::Equal, id, integer(number)));
        }
        let omitted = keys.iter().map(|key| usize::from(!set.contains(key)));
        branches.push(integer(omitted.fold(0, |bits, bit| bits << 1 | bit)));
    }
    Ok(Expr::new(ExprKind::Case, branches, DataType::Integer))
}

fn rollup(parts: &[Vec<usize>]) -> Sets {
    (0..=parts.len())
        .rev()
        .map(|length| parts[..length].concat())
        .collect()
}

fn cube(parts: &[Vec<usize>]) -> Result<Sets> {
    refuse_too_many(1 << parts.len().min(30))?;
    let subset = |bits: usize| {
        let mut keys: Vec<usize> = Vec::new();
        for (at, part) in parts.iter().rev().enumerate() {
            if bits >> at & 1 == 1 {
                keys.extend(part);
            }
        }
        keys
    };
    Ok((0..1 << parts.len()).rev().map(subset).collect())
}

fn refuse_too_many(sets: usize) -> Result<()> {
    if sets > MAX_GROUPING_SETS {
        return Err(Error::limit(
            "GROUP BY has more than the limit of 4,096 grouping sets",
        ));
    }
    Ok(())
}
