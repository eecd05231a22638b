//! Checks that a plan means something: every column that is read is there and has its type, every
//! buffer is in scope, and no identity is used twice.

use plan::{
    BufferId, ColumnId, ColumnSet, DataType, Error, Expr, ExprKind, Identities, JoinKind, Op, Plan,
    Result, ScalarFunction,
};

use super::Features;
use crate::Context;

pub fn verify(plan: &Plan, cx: &Context) -> Result<Features> {
    if !cx.findings.progress.output.is_subset(plan.output()) {
        return Err(Error::internal("a column of the result is missing"));
    }
    let seen = vec![false; cx.ids.node_count()];
    let mut verifier = Verifier {
        ids: &cx.ids,
        seen,
        buffers: Vec::new(),
        features: Features::default(),
    };
    verifier.plan(plan, &ColumnSet::default())?;
    Ok(verifier.features)
}

struct Verifier<'a> {
    ids: &'a Identities,
    /// By node id.
    seen: Vec<bool>,
    /// Those in scope, with their columns.
    buffers: Vec<(BufferId, &'a [ColumnId])>,
    features: Features,
}

impl<'a> Verifier<'a> {
    /// `outer` holds the columns that dependent joins above make readable.
    fn plan(&mut self, plan: &'a Plan, outer: &ColumnSet) -> Result<()> {
        for (index, input) in plan.inputs.iter().enumerate() {
            let depth = self.buffers.len();
            let mut wider = None;
            match &plan.op {
                _ if index == 0 => {}
                Op::With(cte) => self.buffers.push((cte.buffer, &cte.columns)),
                Op::SetOperation(set) => self
                    .buffers
                    .extend(set.recursive.map(|id| (id, &set.columns[..]))),
                Op::Join(join) => {
                    self.buffers.extend(
                        join.domain
                            .iter()
                            .map(|domain| (domain.buffer, &domain.columns[..])),
                    );
                    if join.dependent {
                        wider.insert(outer.clone()).add_all(plan.input().output());
                    }
                }
                _ => {}
            }
            self.plan(input, wider.as_ref().unwrap_or(outer))?;
            self.buffers.truncate(depth);
        }
        self.operator(plan, outer).map_err(|fault| {
            Error::internal(format!("{fault}, in {}", self.ids.qualified().line(plan)))
                .at(plan.span)
        })
    }

    fn operator(&mut self, plan: &'a Plan, outer: &ColumnSet) -> Result<(), String> {
        self.features |= Features::of(&plan.op);
        let seen = self.seen.get_mut(plan.id.0 as usize);
        require(
            seen.is_some_and(|seen| !std::mem::replace(seen, true)),
            "an operator's id is not its own",
        )?;
        let mut result = Ok(());
        plan.op.for_each_expr(&mut |expr| {
            if result.is_ok() {
                result = self.expr(expr, plan, outer);
            }
        });
        result?;
        let ids = self.ids;
        let provides = |input: usize, columns: &[ColumnId]| {
            let present = columns
                .iter()
                .all(|column| plan.inputs[input].output().contains(*column));
            require(present, "an input lacks a column that is read by position")
        };
        let assigned = |items: &[plan::Assignment]| {
            require(
                items.iter().all(|item| ids[item.column].ty == item.expr.ty),
                "a column is given another type",
            )
        };
        require(
            plan.op.predicates().iter().all(|p| is_condition(&p.expr)),
            "a predicate is not boolean",
        )?;
        match &plan.op {
            Op::Project(items) => assigned(items),
            Op::Aggregate(aggregate) => assigned(&aggregate.groups),
            Op::Values { columns, rows } => require(
                rows.iter().all(|row| row.len() == columns.len()),
                "a row has the wrong width",
            ),
            Op::With(cte) => provides(0, &cte.columns),
            Op::Join(join) => {
                require(
                    !plan.inputs[0].output().intersects(plan.inputs[1].output()),
                    "both inputs output one column",
                )?;
                let takes_test = matches!(join.kind, JoinKind::Mark(_) | JoinKind::NullAwareAnti);
                require(
                    takes_test || join.test.is_none(),
                    "this kind of join takes no test",
                )?;
                join.domain
                    .iter()
                    .try_for_each(|domain| provides(0, &domain.columns))
            }
            Op::SetOperation(set) => {
                require(
                    set.sources.len() == plan.inputs.len(),
                    "sources and inputs differ in number",
                )?;
                set.sources
                    .iter()
                    .enumerate()
                    .try_for_each(|(input, source)| {
                        let types =
                            |columns: &'a [ColumnId]| columns.iter().map(|column| ids[*column].ty);
                        require(
                            types(source).eq(types(&set.columns)),
                            "an input's types are not the output's",
                        )?;
                        provides(input, source)
                    })
            }
            Op::BufferScan(scan) => {
                let (_, stored) = self
                    .buffers
                    .iter()
                    .rfind(|(id, _)| *id == scan.buffer)
                    .ok_or("the buffer is not in scope")?;
                let fits = |&(column, position): &(ColumnId, usize)| {
                    stored
                        .get(position)
                        .is_some_and(|stored| ids[*stored].ty == ids[column].ty)
                };
                require(
                    scan.columns.iter().all(fits),
                    "the buffer has no such column",
                )
            }
            _ => Ok(()),
        }
    }

    fn expr(&mut self, expr: &Expr, plan: &Plan, outer: &ColumnSet) -> Result<(), String> {
        let alike = |a: &Expr, ty: DataType| a.ty.is_like(ty);
        let well_typed = match expr.parts() {
            (&ExprKind::Column(column), _) => {
                if !plan
                    .inputs
                    .iter()
                    .any(|input| input.output().contains(column))
                    && !outer.contains(column)
                {
                    return Err(format!(
                        "no input provides {}",
                        self.ids.qualified().column(column)
                    ));
                }
                self.ids[column].ty == expr.ty
            }
            (ExprKind::Compare(_), [a, b]) => alike(a, b.ty),
            (ExprKind::InList, [needle, items @ ..]) => {
                self.features |= Features::IN_LIST;
                items.iter().all(|item| alike(item, needle.ty))
            }
            (ExprKind::And | ExprKind::Or | ExprKind::Not, args) => args.iter().all(is_condition),
            (ExprKind::Coalesce, args) => args.iter().all(|arg| alike(arg, expr.ty)),
            (ExprKind::Case, args) => {
                args.len() % 2 == 1
                    && args
                        .chunks(2)
                        .all(|arm| alike(&arm[arm.len() - 1], expr.ty))
            }
            (ExprKind::Call(ScalarFunction::RegexpMatches), _) => {
                self.features |= Features::REGEX;
                true
            }
            _ => true,
        };
        if !well_typed {
            return Err(format!(
                "the types in {} do not agree",
                self.ids.qualified().expr(expr)
            ));
        }
        expr.args
            .iter()
            .try_for_each(|arg| self.expr(arg, plan, outer))
    }
}

fn is_condition(expr: &Expr) -> bool {
    expr.ty == DataType::Boolean
}

fn require(holds: bool, fault: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(fault.into()) }
}
