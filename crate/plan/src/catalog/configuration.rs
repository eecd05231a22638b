//! What `SET` has said so far.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Name, PUBLIC_SCHEMA, TEMPORARY_SCHEMA};

pub const SEARCH_PATH: &str = "search_path";

/// How long a setting lasts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lifetime {
    /// `SET LOCAL`.
    Transaction,
    Session,
    /// `ALTER DATABASE … SET`, which later sessions start with.
    Database,
}

/// Each value is a list, under its setting's name in lower case.
type Values = BTreeMap<Name, Vec<Name>>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Configuration {
    database: Values,
    session: Values,
    /// `None` outside a transaction.
    transaction: Option<Values>,
}

impl Configuration {
    pub fn is_default(&self) -> bool {
        self.session.is_empty() && self.transaction.as_ref().is_none_or(Values::is_empty)
    }

    /// Empty if the setting is at PostgreSQL's default.
    pub fn get(&self, setting: &str) -> &[Name] {
        let mut scopes = self.transaction.iter().chain([&self.session]);
        let value = scopes.find_map(|values| values.get(setting));
        value.map_or(&[], Vec::as_slice)
    }

    /// Each setting that has one value. Where the session has none, it has the database's.
    pub fn in_force(&self) -> BTreeMap<&str, &str> {
        let mut values = BTreeMap::new();
        let scopes = [&self.database, &self.session].into_iter();
        for name in scopes.chain(&self.transaction).flat_map(Values::keys) {
            let own = Some(self.get(name)).filter(|own| !own.is_empty());
            if let Some([value]) = own.or(self.database.get(name).map(Vec::as_slice)) {
                values.insert(&**name, &**value);
            }
        }
        values
    }

    /// An empty value stands for the default.
    pub fn set(&mut self, setting: &str, value: Vec<Name>, lifetime: Lifetime) {
        match (lifetime, &mut self.transaction) {
            (Lifetime::Database, _) => {
                self.database.insert(setting.into(), value);
            }
            (Lifetime::Transaction, None) => {}
            (Lifetime::Transaction, Some(local)) => {
                local.insert(setting.into(), value);
            }
            (Lifetime::Session, local) => {
                if let Some(local) = local {
                    local.remove(setting);
                }
                self.session.insert(setting.into(), value);
            }
        }
    }

    pub fn is_in_transaction(&self) -> bool {
        self.transaction.is_some()
    }

    pub fn begin_transaction(&mut self) {
        self.transaction.get_or_insert_default();
    }

    pub fn end_transaction(&mut self) {
        self.transaction = None;
    }

    /// As a new connection finds it.
    pub fn reconnect(&mut self) {
        (self.session, self.transaction) = (self.database.clone(), None);
    }

    /// The schemas in which a name without one is sought, in order.
    pub fn search_path(&self) -> Vec<Name> {
        let mut path = self.get(SEARCH_PATH).to_vec();
        if path.is_empty() {
            path.push(PUBLIC_SCHEMA.into());
        }
        if !path.iter().any(|schema| &**schema == TEMPORARY_SCHEMA) {
            path.insert(0, TEMPORARY_SCHEMA.into());
        }
        path
    }
}
