//! PostgreSQL's extended statistics: common combinations first, then functional dependencies.

use plan::caption::number;
use plan::statistics::{Dependency, ExtendedStatistics};
use plan::{Expr, Vector};
use vector::{Batch, eval};

use super::{FilteredTable, Group};
use crate::estimate::condition::{Condition, is_equality};
use crate::estimate::{Figure, PlanEstimator};

impl PlanEstimator<'_> {
    /// Factors for the groups that extended statistics cover, which are taken out of `groups`.
    pub(super) fn extended(&self, table: &FilteredTable, groups: &mut Vec<&Group>) -> Vec<Figure> {
        let Some(statistics) = table.statistics.filter(|_| groups.len() > 1) else {
            return Vec::new();
        };
        let mut factors = Vec::new();
        for extended in statistics
            .extended
            .iter()
            .filter(|extended| !extended.common.is_empty())
        {
            let covers = |group: &&Group| {
                !group.stated && group.positions.iter().all(|p| extended.columns.contains(p))
            };
            let covered: Vec<&Group> = groups.iter().copied().filter(covers).collect();
            if covered.len() > 1
                && let Some(figure) = self.by_combinations(table, extended, &covered)
            {
                groups.retain(|group| !covers(group));
                factors.push(figure);
            }
        }
        let dependencies: Vec<_> = statistics
            .extended
            .iter()
            .flat_map(|extended| &extended.dependencies)
            .collect();
        factors.extend(self.by_dependencies(&dependencies, groups));
        factors
    }

    fn by_combinations(
        &self,
        table: &FilteredTable,
        extended: &ExtendedStatistics,
        groups: &[&Group],
    ) -> Option<Figure> {
        let (scan, common) = (table.scan(), &extended.common);
        let columns = scan.columns.iter().filter_map(|&(id, position)| {
            let at = extended
                .columns
                .iter()
                .position(|&column| column == position)?;
            let values = common.iter().map(|combination| &combination.values[at]);
            Some((
                id,
                Vector::from_values(scan.table.columns[position].ty, values),
            ))
        });
        let exprs: Vec<Expr> = groups
            .iter()
            .flat_map(|group| group.exprs())
            .cloned()
            .collect();
        let rows = eval::select_all(&exprs, &Batch::new(common.len(), columns)).ok()?;
        let matching = || rows.iter().map(|&row| &common[row as usize]);
        let listed = matching().fold(0.0, |sum, combination| sum + combination.fraction);
        let base = matching().fold(0.0, |sum, combination| sum + combination.base_fraction);
        let unlisted = 1.0
            - common
                .iter()
                .map(|combination| combination.fraction)
                .sum::<f64>();
        let independent: f64 = groups.iter().map(|group| group.selectivity.value).product();
        let rest = (independent - base).min(unlisted).max(0.0);
        let arithmetic = || {
            format!(
                "{} in common combinations + {} in others",
                number(listed),
                number(rest)
            )
        };
        let figure = self.figure(
            listed + rest,
            "Outside the common combinations, the columns are independent.",
            arithmetic,
        );
        let label = || {
            exprs
                .iter()
                .map(|expr| self.sql(expr))
                .collect::<Vec<_>>()
                .join(" AND ")
        };
        Some(
            figure
                .named(label)
                .from(groups.iter().map(|group| &group.selectivity)),
        )
    }

    /// Each implied column's selectivity, given the columns that imply it. The widest and strongest go first.
    fn by_dependencies(
        &self,
        dependencies: &[&Dependency],
        groups: &mut Vec<&Group>,
    ) -> Vec<Figure> {
        let mut factors = Vec::new();
        loop {
            let find = |position| {
                groups
                    .iter()
                    .position(|group| *group.positions == [position] && is_lookup(group))
            };
            let usable = dependencies
                .iter()
                .filter(|d| d.from.iter().chain([&d.to]).all(|&p| find(p).is_some()));
            let strongest = usable.max_by(|a, b| {
                a.from
                    .len()
                    .cmp(&b.from.len())
                    .then(a.degree.total_cmp(&b.degree))
            });
            let Some((dependency, at)) = strongest.and_then(|d| Some((d, find(d.to)?))) else {
                return factors;
            };
            let from = dependency
                .from
                .iter()
                .filter_map(|&position| find(position));
            let given: f64 = from.map(|at| groups[at].selectivity.value).product();
            let alone = &groups.remove(at).selectivity;
            let degree = dependency.degree;
            let implied = if given <= alone.value {
                1.0
            } else {
                alone.value / given
            };
            let arithmetic = || {
                format!(
                    "{} × {} + {} × {}",
                    number(degree),
                    number(implied),
                    number(1.0 - degree),
                    number(alone.value)
                )
            };
            let assumption = "Where one column determines the other, the filters agree.";
            let figure = self.figure(
                degree * implied + (1.0 - degree) * alone.value,
                assumption,
                arithmetic,
            );
            factors.push(
                figure
                    .named(|| format!("dependency of degree {}", number(degree)))
                    .from([alone]),
            );
        }
    }
}

/// Dependencies say something only of equalities.
fn is_lookup(group: &Group) -> bool {
    group.exprs().all(|expr| match Condition::of(expr) {
        Condition::Compare(_, comparison, _) => is_equality(comparison),
        other => matches!(other, Condition::In(..)),
    })
}
