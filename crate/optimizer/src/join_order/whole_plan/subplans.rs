//! The subqueries that expressions run, and the CTEs that are kept: what they cost, and where they are shown.

use std::rc::Rc;

use plan::physical::{Node, Subplan};
use plan::{ColumnId, ColumnSet, Cte, Expr, ExprKind, Name, Plan, Result, SortKey, SubqueryKind};

use super::Levels;
use crate::cost::postgres::{self, charge_once};
use crate::physical::{KeptCte, LevelName, Planned, PlannedSubplans, Reader};

impl Levels<'_, '_, '_> {
    pub(super) fn plan_with(
        &mut self,
        with: &Plan,
        cte: &Cte,
        needed: &ColumnSet,
        reader: Reader,
    ) -> Result<(Plan, Planned)> {
        let (own_reader, name) = match cte.subquery.as_ref().map(|subquery| &subquery.kind) {
            None => (Reader::All, LevelName::Written(cte.name.clone())),
            Some(SubqueryKind::Value) => (Reader::All, LevelName::Subplan("expr")),
            Some(SubqueryKind::Exists) => (Reader::FirstRow, LevelName::Subplan("exists")),
            Some(SubqueryKind::Any(_)) => (Reader::Half, LevelName::Subplan("any")),
        };
        let parameters = cte
            .subquery
            .as_ref()
            .map_or(Vec::new(), |it| it.parameters.clone());
        let owner = std::mem::replace(&mut self.owner, self.count + 1);
        let outer_values = std::mem::replace(&mut self.subplans.outer_values, parameters);
        let (definition, planned) = self.plan_inner(
            name,
            with.input(),
            &cte.columns.iter().copied().collect(),
            own_reader,
        )?;
        (self.owner, self.subplans.outer_values) = (owner, outer_values);

        let mut kept = None;
        match &cte.subquery {
            Some(subquery) => {
                let settings = &self.pass.cx.env.settings.postgres;
                self.subplans.all.push(Rc::new(postgres::subplan(
                    &cte.name, subquery, planned, settings,
                )));
            }
            None => {
                let by_position = |key: SortKey| {
                    let position = cte
                        .columns
                        .iter()
                        .position(|&it| Some(it) == key.expr.as_column())?;
                    Some(SortKey {
                        expr: Expr::column(ColumnId(position as u32), key.expr.ty),
                        ..key
                    })
                };
                self.ctes.push(KeptCte {
                    buffer: cte.buffer,
                    name: cte.name.clone(),
                    order: planned.order.into_iter().map_while(by_position).collect(),
                });
                kept = Some(planned.node);
            }
        }
        let (body, mut planned) = self.plan(&with.inputs[1], needed, reader)?;
        if let Some(node) = kept {
            let cost = node.cost.total;
            add_once(
                &mut planned.node,
                0,
                node,
                format!("CTE {}", cte.name).into(),
                cost,
            );
        }
        Ok((with.with_inputs([definition, body]), planned))
    }
}

/// Puts each subplan under the operator that runs it. Those that run once go under the top of the level.
pub fn attach(top: &mut Node, subplans: &PlannedSubplans) {
    if subplans.all.is_empty() {
        return;
    }
    let mut used = Vec::new();
    attach_repeated(top, top.level, subplans, &mut used);
    let once = subplans
        .all
        .iter()
        .filter(|subplan| used.contains(&subplan.name));
    for (position, (subplan, cost)) in once.filter_map(|it| Some((it, it.cost_once?))).enumerate() {
        add_once(
            top,
            position,
            subplan.node.clone(),
            subplan.name.clone(),
            cost,
        );
    }
}

fn add_once(top: &mut Node, position: usize, mut node: Node, name: Name, cost: f64) {
    charge_once(top, cost);
    node.subplan = Some(Subplan {
        name,
        runs_once: true,
    });
    top.children.insert(position, node);
}

/// An operator above the one that first computes an expression only passes its value on.
fn attach_repeated(
    node: &mut Node,
    level: (u32, u32),
    subplans: &PlannedSubplans,
    used: &mut Vec<Name>,
) {
    if node.level != level {
        return;
    }
    for child in &mut node.children {
        attach_repeated(child, level, subplans, used);
    }
    let (mut names, mut computed) = (Vec::new(), Vec::new());
    let conditions = node
        .conditions
        .iter()
        .flat_map(|(_, conditions)| conditions);
    for (exprs, found) in [
        (conditions.collect::<Vec<_>>(), &mut names),
        (node.computes.iter().collect(), &mut computed),
    ] {
        for expr in exprs {
            expr.walk(&mut |part| {
                if let ExprKind::SubPlan(name) = &part.kind {
                    found.push(name.clone());
                }
            });
        }
    }
    computed.retain(|name| !used.contains(name));
    names.splice(..0, computed);
    for subplan in subplans.all.iter().filter(|it| names.contains(&it.name)) {
        used.push(subplan.name.clone());
        if subplan.cost_once.is_none() {
            let name = subplan.name.clone();
            node.children.push(Node {
                subplan: Some(Subplan {
                    name,
                    runs_once: false,
                }),
                ..subplan.node.clone()
            });
        }
    }
}
