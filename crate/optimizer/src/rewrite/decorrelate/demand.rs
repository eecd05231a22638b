//! For which rows an operator needs a subquery's value: the conditions of the branches that lead to it.

use plan::{ColumnSet, Comparison, Expr, ExprKind, Op, Plan};

/// Conditions that are tested in turn, as AND tests them. None of them is ever NULL.
#[derive(Clone, Default)]
pub(super) struct Path {
    pub tests: Vec<Expr>,
    /// Whether it leads into a branch of an expression, and not merely past a filter's earlier predicates.
    pub in_branch: bool,
}

impl Path {
    pub fn then(&self, rest: Path) -> Path {
        Path {
            tests: [&self.tests[..], &rest.tests].concat(),
            in_branch: self.in_branch || rest.in_branch,
        }
    }

    /// The one path that is taken when any of these is.
    pub fn any(mut paths: Vec<Path>) -> Path {
        paths.sort_by_key(|path| path.tests.len());
        let mut widest: Vec<Path> = Vec::new();
        for path in paths {
            let is_prefix = |wider: &Path| path.tests.starts_with(&wider.tests);
            if !widest.iter().any(is_prefix) {
                widest.push(path);
            }
        }
        if widest.len() <= 1 {
            return widest.pop().unwrap_or_default();
        }
        let either = Expr::or(widest.into_iter().map(|path| Expr::and(path.tests)));
        Path {
            tests: vec![either],
            in_branch: true,
        }
    }
}

/// The paths on which `operator` reads any of `columns`.
pub(super) fn paths_to(columns: &ColumnSet, operator: &Plan) -> Vec<Path> {
    let mut search = Search {
        columns,
        path: Vec::new(),
        predicates: 0,
        found: Vec::new(),
    };
    match &operator.op {
        Op::Filter(_) | Op::Join(_) => {
            let test = operator.as_join().and_then(|join| join.test.as_ref());
            for predicate in operator.op.predicates().iter().chain(test) {
                search.expr(&predicate.expr);
                search.path.push(is(&predicate.expr, true));
                search.predicates += 1;
            }
        }
        Op::Aggregate(aggregate) => {
            for group in &aggregate.groups {
                search.expr(&group.expr);
            }
            for call in &aggregate.aggregates {
                let order = call.order.iter().map(|key| &key.expr);
                search.call(call.filter.as_ref(), call.args.iter().chain(order));
            }
        }
        Op::Window(calls) => {
            for call in calls {
                call.partition.iter().for_each(|key| search.expr(key));
                call.order.iter().for_each(|key| search.expr(&key.expr));
                search.call(call.filter.as_ref(), call.args.iter());
            }
        }
        other => other.for_each_expr(&mut |expr| search.expr(expr)),
    }
    search.found
}

struct Search<'a> {
    columns: &'a ColumnSet,
    path: Vec<Expr>,
    /// How many of the path's tests are earlier predicates.
    predicates: usize,
    found: Vec<Path>,
}

impl Search<'_> {
    /// An aggregate computes its arguments only for the rows that pass its FILTER.
    fn call<'e>(&mut self, filter: Option<&Expr>, args: impl Iterator<Item = &'e Expr>) {
        if let Some(filter) = filter {
            self.expr(filter);
            self.path.push(is(filter, true));
        }
        args.for_each(|arg| self.expr(arg));
        self.path.clear();
    }

    fn expr(&mut self, expr: &Expr) {
        let depth = self.path.len();
        match expr.parts() {
            (ExprKind::Column(column), _) if self.columns.contains(*column) => {
                self.found.push(Path {
                    tests: self.path.clone(),
                    in_branch: depth > self.predicates,
                });
            }
            (ExprKind::And, args) => self.in_turn(args, &|arg| is_not(arg, false)),
            (ExprKind::Or, args) => self.in_turn(args, &|arg| is_not(arg, true)),
            (ExprKind::Coalesce, args) => self.in_turn(args, &|arg| arg.clone().test_null()),
            (ExprKind::Case, args) => {
                for branch in args.chunks(2) {
                    self.expr(&branch[0]);
                    if let [when, then] = branch {
                        self.path.push(is(when, true));
                        self.expr(then);
                        self.path.pop();
                        self.path.push(is_not(when, true));
                    }
                }
            }
            (_, args) => args.iter().for_each(|arg| self.expr(arg)),
        }
        self.path.truncate(depth);
    }

    /// Each operand is reached only if `goes_on` holds of all before it.
    fn in_turn(&mut self, args: &[Expr], goes_on: &dyn Fn(&Expr) -> Expr) {
        for arg in args {
            self.expr(arg);
            self.path.push(goes_on(arg));
        }
    }
}

fn is(condition: &Expr, truth: bool) -> Expr {
    let truth = Expr::boolean(truth);
    Expr::compare(Comparison::NotDistinct, condition.clone(), truth)
}

fn is_not(condition: &Expr, truth: bool) -> Expr {
    let truth = Expr::boolean(truth);
    Expr::compare(Comparison::Distinct, condition.clone(), truth)
}
