//! Scalar expressions: immutable, shared and typed.
//!
//! Subqueries are not expressions. The binder turns each into a join, and the expression reads
//! that join's column.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::{ColumnId, ColumnSet, DataType, Name, PredicateId, ScalarFunction, Span, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    NotDistinct,
    Distinct,
}

impl Comparison {
    /// The comparison with its operands exchanged.
    pub fn flipped(self) -> Comparison {
        match self {
            Self::Less => Self::Greater,
            Self::LessOrEqual => Self::GreaterOrEqual,
            Self::Greater => Self::Less,
            Self::GreaterOrEqual => Self::LessOrEqual,
            symmetric => symmetric,
        }
    }

    pub fn negated(self) -> Comparison {
        match self {
            Self::Equal => Self::NotEqual,
            Self::NotEqual => Self::Equal,
            Self::Less => Self::GreaterOrEqual,
            Self::LessOrEqual => Self::Greater,
            Self::Greater => Self::LessOrEqual,
            Self::GreaterOrEqual => Self::Less,
            Self::NotDistinct => Self::Distinct,
            Self::Distinct => Self::NotDistinct,
        }
    }

    /// Whether NULL is compared like any other value.
    pub fn is_null_safe(self) -> bool {
        matches!(self, Self::NotDistinct | Self::Distinct)
    }

    /// Whether two non-null operands in this order satisfy the comparison.
    pub fn holds(self, order: std::cmp::Ordering) -> bool {
        match self {
            Self::Equal | Self::NotDistinct => order.is_eq(),
            Self::NotEqual | Self::Distinct => order.is_ne(),
            Self::Less => order.is_lt(),
            Self::LessOrEqual => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::GreaterOrEqual => order.is_ge(),
        }
    }

    pub fn symbol(self) -> &'static str {
        match self {
            Self::Equal => "=",
            Self::NotEqual => "<>",
            Self::Less => "<",
            Self::LessOrEqual => "<=",
            Self::Greater => ">",
            Self::GreaterOrEqual => ">=",
            Self::NotDistinct => "IS NOT DISTINCT FROM",
            Self::Distinct => "IS DISTINCT FROM",
        }
    }
}

/// Operands that are compared or chosen between have like types: see [`DataType::is_like`].
/// BETWEEN is bound as two comparisons; NOT IN and NOT LIKE as `Not` of the positive form.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum ExprKind {
    Column(ColumnId),
    Literal(Value),
    /// `[left, right]`.
    Compare(Comparison),
    /// Two or more operands, none of them an `And`.
    And,
    /// Two or more operands, none of them an `Or`.
    Or,
    Not,
    IsNull,
    IsNotNull,
    /// `[needle, item, item, …]`.
    InList,
    /// `[when, then, when, then, …, else]`.
    Case,
    Coalesce,
    /// To the expression's type.
    Cast,
    Call(ScalarFunction),
    /// `$1` or `?`: constant within a run, but unknown. It can be planned, not run.
    Parameter(Name),
    /// A function or operator that Planscope does not know. It can be planned, not run.
    Opaque(Name),
    /// Runs the subquery that a WITH above defines under this name. The operands are its parameters' values.
    SubPlan(Name),
}

#[derive(Debug, Eq)]
pub struct ExprNode {
    pub kind: ExprKind,
    pub args: SmallVec<[Expr; 2]>,
    pub ty: DataType,
}

/// One expression can stand for another only if their literals are identical, and not merely equal.
impl PartialEq for ExprNode {
    fn eq(&self, other: &ExprNode) -> bool {
        let is_same_kind = match (&self.kind, &other.kind) {
            (ExprKind::Literal(a), ExprKind::Literal(b)) => a.is_identical(b),
            (a, b) => a == b,
        };
        is_same_kind && self.args == other.args && self.ty == other.ty
    }
}

impl Hash for ExprNode {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.kind, &self.args).hash(state);
    }
}

/// Equality is structural.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Expr(Arc<ExprNode>);

impl std::ops::Deref for Expr {
    type Target = ExprNode;

    fn deref(&self) -> &ExprNode {
        &self.0
    }
}

impl Expr {
    pub fn new(kind: ExprKind, args: impl IntoIterator<Item = Expr>, ty: DataType) -> Expr {
        Expr(Arc::new(ExprNode {
            kind,
            args: args.into_iter().collect(),
            ty,
        }))
    }

    pub fn column(id: ColumnId, ty: DataType) -> Expr {
        Expr::new(ExprKind::Column(id), [], ty)
    }

    pub fn literal(value: Value, ty: DataType) -> Expr {
        Expr::new(ExprKind::Literal(value), [], ty)
    }

    pub fn null(ty: DataType) -> Expr {
        Expr::literal(Value::Null, ty)
    }

    pub fn boolean(value: bool) -> Expr {
        Expr::literal(Value::Boolean(value), DataType::Boolean)
    }

    pub fn bigint(value: i64) -> Expr {
        Expr::literal(Value::Int(value), DataType::BigInt)
    }

    pub fn call(
        function: ScalarFunction,
        args: impl IntoIterator<Item = Expr>,
        ty: DataType,
    ) -> Expr {
        Expr::new(ExprKind::Call(function), args, ty)
    }

    pub fn compare(comparison: Comparison, left: Expr, right: Expr) -> Expr {
        let kind = ExprKind::Compare(comparison);
        Expr::new(kind, [left, right], DataType::Boolean)
    }

    /// Flattened. No operands give TRUE.
    pub fn and(operands: impl IntoIterator<Item = Expr>) -> Expr {
        Expr::connective(ExprKind::And, operands)
    }

    /// Flattened. No operands give FALSE.
    pub fn or(operands: impl IntoIterator<Item = Expr>) -> Expr {
        Expr::connective(ExprKind::Or, operands)
    }

    fn connective(kind: ExprKind, operands: impl IntoIterator<Item = Expr>) -> Expr {
        let mut args = SmallVec::<[Expr; 2]>::new();
        for operand in operands {
            args.extend(operand.operands_of(&kind).iter().cloned());
        }
        match args.len() {
            0 => Expr::boolean(kind == ExprKind::And),
            1 => args.remove(0),
            _ => Expr(Arc::new(ExprNode {
                kind,
                args,
                ty: DataType::Boolean,
            })),
        }
    }

    pub fn negate(self) -> Expr {
        Expr::new(ExprKind::Not, [self], DataType::Boolean)
    }

    pub fn test_null(self) -> Expr {
        Expr::new(ExprKind::IsNull, [self], DataType::Boolean)
    }

    pub fn test_not_null(self) -> Expr {
        Expr::new(ExprKind::IsNotNull, [self], DataType::Boolean)
    }

    /// Itself, if it already has that type.
    pub fn cast(self, ty: DataType) -> Expr {
        if self.ty == ty {
            self
        } else {
            Expr::new(ExprKind::Cast, [self], ty)
        }
    }

    /// The kind and the operands, for matching with slice patterns.
    pub fn parts(&self) -> (&ExprKind, &[Expr]) {
        (&self.kind, &self.args)
    }

    pub fn as_column(&self) -> Option<ColumnId> {
        match self.kind {
            ExprKind::Column(id) => Some(id),
            _ => None,
        }
    }

    pub fn as_literal(&self) -> Option<&Value> {
        match &self.kind {
            ExprKind::Literal(value) => Some(value),
            _ => None,
        }
    }

    pub fn as_comparison(&self) -> Option<(Comparison, &Expr, &Expr)> {
        match self.parts() {
            (ExprKind::Compare(comparison), [left, right]) => Some((*comparison, left, right)),
            _ => None,
        }
    }

    /// `column op constant`, whichever way round it was written.
    pub fn as_column_comparison(&self) -> Option<(ColumnId, Comparison, &Value)> {
        let (comparison, left, right) = self.as_comparison()?;
        match (&left.kind, &right.kind) {
            (ExprKind::Column(id), ExprKind::Literal(value)) => Some((*id, comparison, value)),
            (ExprKind::Literal(value), ExprKind::Column(id)) => {
                Some((*id, comparison.flipped(), value))
            }
            _ => None,
        }
    }

    pub fn conjuncts(&self) -> &[Expr] {
        self.operands_of(&ExprKind::And)
    }

    pub fn disjuncts(&self) -> &[Expr] {
        self.operands_of(&ExprKind::Or)
    }

    fn operands_of(&self, connective: &ExprKind) -> &[Expr] {
        if self.kind == *connective {
            &self.args
        } else {
            std::slice::from_ref(self)
        }
    }

    /// Whether both are one allocation: how a rewrite tells that nothing changed.
    pub fn same(&self, other: &Expr) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// Whether this expression or any part of it passes `test`.
    pub fn any(&self, test: &mut dyn FnMut(&Expr) -> bool) -> bool {
        test(self) || self.args.iter().any(|arg| arg.any(test))
    }

    /// Visits every part, parents first.
    pub fn walk(&self, visit: &mut dyn FnMut(&Expr)) {
        visit(self);
        self.args.iter().for_each(|arg| arg.walk(visit));
    }

    /// How many parts lie on the longest way down, this one included.
    pub fn depth(&self) -> usize {
        1 + self.args.iter().map(Expr::depth).max().unwrap_or(0)
    }

    pub fn reads_columns(&self) -> bool {
        self.any(&mut |part| part.as_column().is_some())
    }

    pub fn for_each_column(&self, visit: &mut dyn FnMut(ColumnId)) {
        match self.kind {
            ExprKind::Column(id) => visit(id),
            _ => self.args.iter().for_each(|arg| arg.for_each_column(visit)),
        }
    }

    pub fn columns(&self) -> ColumnSet {
        let mut columns = ColumnSet::default();
        self.for_each_column(&mut |id| columns.insert(id));
        columns
    }

    pub fn reads_only(&self, available: &ColumnSet) -> bool {
        !self.any(&mut |part| part.as_column().is_some_and(|id| !available.contains(id)))
    }

    pub fn with_args(&self, args: impl IntoIterator<Item = Expr>) -> Expr {
        match self.kind {
            ExprKind::And | ExprKind::Or => Expr::connective(self.kind.clone(), args),
            _ => Expr::new(self.kind.clone(), args, self.ty),
        }
    }

    /// Rewrites each operand. The result is `same` as `self` if every operand is.
    pub fn map_args(&self, rewrite: &mut dyn FnMut(&Expr) -> Expr) -> Expr {
        for (index, arg) in self.args.iter().enumerate() {
            let changed = rewrite(arg);
            if !changed.same(arg) {
                let before = self.args[..index].iter().cloned();
                let after = self.args[index + 1..].iter().map(rewrite);
                return self.with_args(before.chain([changed]).chain(after));
            }
        }
        self.clone()
    }

    /// The operands of `x = ANY ($1)`, or of any other such test whose array is not written out.
    pub fn as_unknown_list(&self) -> Option<(&Expr, &Expr)> {
        match self.parts() {
            (ExprKind::Opaque(name), [needle, array]) if &**name == "= ANY" => {
                Some((needle, array))
            }
            _ => None,
        }
    }

    /// Replaces the outermost parts for which `replacement` has something.
    pub fn replace(&self, replacement: &mut dyn FnMut(&Expr) -> Option<Expr>) -> Expr {
        replacement(self).unwrap_or_else(|| self.map_args(&mut |arg| arg.replace(replacement)))
    }

    pub fn substitute(&self, replacement: &mut dyn FnMut(ColumnId) -> Option<Expr>) -> Expr {
        self.replace(&mut |part| replacement(part.as_column()?))
    }
}

/// One conjunct of a filter or a join condition.
#[derive(Clone, Debug, PartialEq)]
pub struct Predicate {
    pub id: PredicateId,
    pub span: Span,
    pub expr: Expr,
}

impl Predicate {
    /// One that is estimated or priced, and is part of no plan.
    pub fn unwritten(expr: Expr) -> Predicate {
        Predicate {
            id: PredicateId(u32::MAX),
            span: Span::NONE,
            expr,
        }
    }

    /// The same predicate, reworded.
    pub fn with_expr(&self, expr: Expr) -> Predicate {
        Predicate { expr, ..*self }
    }
}
