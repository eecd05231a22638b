//! The settings of PostgreSQL's planner that a script or an export gives. The catalog keeps them as text.

use io::statistics::Entry;
use optimizer::settings::PostgresSettings;
use plan::{Lifetime, Result};
use sql::Assignment;

use super::Draft;

impl Draft {
    pub(super) fn assign(&mut self, assignment: Assignment) -> Result<()> {
        let Assignment { name, value, .. } = assignment;
        if let Some(value) = &value {
            let checked = PostgresSettings::check(&name, value);
            checked.map_err(|error| error.at(assignment.value_span))?;
        }
        self.catalog_mut().configure(|configuration| {
            // Statements that are sent together form a transaction, so SET LOCAL holds without a BEGIN.
            let lifetime = match assignment.lifetime {
                Lifetime::Transaction if !configuration.is_in_transaction() => Lifetime::Session,
                lifetime => lifetime,
            };
            configuration.set(&name, Vec::from_iter(value), lifetime)
        });
        Ok(())
    }

    /// A row of `pg_settings`. Its value is also the one to which RESET returns.
    pub(crate) fn import_setting(&mut self, row: &Entry) {
        let Some((name, value)) = row.setting() else {
            return;
        };
        if !PostgresSettings::is_for_planner(name) {
            return;
        }
        if let Err(problem) = PostgresSettings::check(name, value) {
            return self.note(format!("Skipped the {}.", problem.message));
        }
        self.catalog_mut().configure(|configuration| {
            for lifetime in [Lifetime::Database, Lifetime::Session] {
                configuration.set(name, vec![value.into()], lifetime);
            }
        });
    }
}
