//! A domain's constraints, which a cast to it must not pass over.

use plan::{ColumnDefinition, ColumnId, Error, Expr, Table, UserType, Value, Vector};
use vector::Batch;
use vector::eval::{constant, evaluate};

use crate::bind::Binder;
use crate::bind::exactness::Purpose;
use crate::syntax::ddl::DomainCheck;

impl Binder<'_> {
    pub(super) fn check_text(&self, check: &DomainCheck) -> String {
        match *check {
            DomainCheck::NotNull => "VALUE IS NOT NULL".into(),
            DomainCheck::Condition(first, last) => self.tokens.text(first, last).into(),
        }
    }

    /// Keeps a query from running, unless the value is a constant that meets every constraint of the type.
    pub(in crate::bind) fn check_domain(&mut self, domain: &UserType, value: &Expr) {
        let is_met = |check: &String| self.meets(check, value) == Some(true);
        if self.shared.purpose == Purpose::Answering && !domain.checks.iter().all(is_met) {
            let error = Error::unsupported(format!(
                "running a cast to the domain {} of a value that may break its constraints",
                domain.name.name
            ));
            self.shared
                .refusal
                .get_or_insert(error.with_hint(format!("cast to {} instead", domain.ty)));
        }
    }

    /// `None` if we cannot tell.
    fn meets(&self, check: &str, value: &Expr) -> Option<bool> {
        if value.reads_columns() {
            return None;
        }
        let table = Table::new("domain", vec![ColumnDefinition::new("value", value.ty)]);
        let condition = self.condition_on_new(&table, check)?;
        let cell = Vector::from_values(value.ty, [&constant(value).ok()?]);
        let row = Batch::new(1, [(ColumnId(0), cell)]);
        Some(evaluate(&condition, &row).ok()?.get(0) != Value::Boolean(false))
    }
}
