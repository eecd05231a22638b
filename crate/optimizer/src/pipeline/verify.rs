//! Checks that a plan means something: every column that is read is there and has its type, every
//! buffer is in scope, and no identity is used twice.

use plan::{
    Aggregate, BufferId, ColumnId, ColumnSet, DataType, Error, Expr, ExprKind, Identities,
    JoinKind, Op, Plan, Result, ScalarFunction,
};

use super::Features;
use crate::Context;
use crate::properties::columns::{provider, union};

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
                Op::SetOperation(set) => {
                    if let Some(buffer) = set.recursive {
                        self.buffers.push((buffer, &set.columns));
                    }
                }
                Op::Join(join) => {
                    if let Some(domain) = &join.domain {
                        self.buffers.push((domain.buffer, &domain.columns));
                    }
                    if join.dependent {
                        wider = Some(union(outer, plan.input().output()));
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
        match self.seen.get_mut(plan.id.0 as usize) {
            Some(seen @ false) => *seen = true,
            _ => return Err("an operator's id is not its own".into()),
        }
        let mut result = Ok(());
        plan.op.for_each_expr(&mut |expr| {
            if result.is_ok() {
                result = self.expr(expr, plan, outer);
            }
        });
        result?;
        for predicate in plan.op.predicates() {
            require(is_condition(&predicate.expr), "a predicate is not boolean")?;
        }
        let ty = |column: &ColumnId| self.ids[*column].ty;
        match &plan.op {
            Op::Project(items) | Op::Aggregate(Aggregate { groups: items, .. }) => {
                let agree = items.iter().all(|item| ty(&item.column) == item.expr.ty);
                require(agree, "a column is given another type")?;
            }
            Op::Values { columns, rows } => {
                let agree = rows.iter().all(|row| row.len() == columns.len());
                require(agree, "a row has the wrong width")?;
            }
            Op::With(cte) => provides(plan.input(), &cte.columns)?,
            Op::Join(join) => {
                let overlap = plan.inputs[0].output().intersects(plan.inputs[1].output());
                require(!overlap, "both inputs output one column")?;
                if !matches!(join.kind, JoinKind::Mark(_) | JoinKind::NullAwareAnti) {
                    require(join.test.is_none(), "this kind of join takes no test")?;
                }
                if let Some(domain) = &join.domain {
                    provides(plan.input(), &domain.columns)?;
                }
            }
            Op::SetOperation(set) => {
                let agree = set.sources.len() == plan.inputs.len();
                require(agree, "sources and inputs differ in number")?;
                for (input, source) in plan.inputs.iter().zip(&set.sources) {
                    let agree = source.iter().map(ty).eq(set.columns.iter().map(ty));
                    require(agree, "an input's types are not the output's")?;
                    provides(input, source)?;
                }
            }
            Op::BufferScan(scan) => {
                let buffer = self.buffers.iter().rfind(|(id, _)| *id == scan.buffer);
                let (_, stored) = buffer.ok_or("the buffer is not in scope")?;
                for (column, position) in &scan.columns {
                    let agree = stored.get(*position).map(ty) == Some(ty(column));
                    require(agree, "the buffer has no such column")?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn expr(&mut self, expr: &Expr, plan: &Plan, outer: &ColumnSet) -> Result<(), String> {
        let alike = |a: &Expr, ty: DataType| a.ty.is_like(ty);
        let well_typed = match expr.parts() {
            (&ExprKind::Column(column), _) => {
                if provider(&plan.inputs, column).is_none() && !outer.contains(column) {
                    let name = self.ids.qualified().column(column);
                    return Err(format!("no input provides {name}"));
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
                let mut results = args.chunks(2).map(|arm| &arm[arm.len() - 1]);
                args.len() % 2 == 1 && results.all(|result| alike(result, expr.ty))
            }
            (ExprKind::Call(ScalarFunction::RegexpMatches), _) => {
                self.features |= Features::REGEX;
                true
            }
            _ => true,
        };
        if !well_typed {
            let text = self.ids.qualified().expr(expr);
            return Err(format!("the types in {text} do not agree"));
        }
        for arg in &expr.args {
            self.expr(arg, plan, outer)?;
        }
        Ok(())
    }
}

fn provides(input: &Plan, columns: &[ColumnId]) -> Result<(), String> {
    let present = columns.iter().all(|id| input.output().contains(*id));
    require(present, "an input lacks a column that is read by position")
}

fn is_condition(expr: &Expr) -> bool {
    expr.ty == DataType::Boolean
}

fn require(holds: bool, fault: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(fault.into()) }
}
