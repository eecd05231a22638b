//! A scenario's edits, one by one: what is listed, reset or set aside on its own.
//!
//! They go by their names as written, since they may be of tables that no longer exist.

use optimizer::settings::spelling;
use serde_json::Value as Json;

use super::parameter::quote;
use super::{CardinalityEdit, ColumnEdit, IndexEdit, TableEdit, Target};
use crate::Scenario;

/// A key of a scenario that holds edits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Section {
    Statistics(Target),
    Cardinalities,
    Settings,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    /// Of the table with this name.
    Statistic(Target, String, Box<TableEdit>),
    Cardinality(CardinalityEdit),
    Setting(String, Json),
}

#[derive(Clone, Debug)]
pub struct Entry {
    /// Such as `distinct(users.city)`. `min` stands for both of a column's bounds, and `skew` for all of its shape.
    pub parameter: String,
    /// The same for all entries that state one thing, in whatever order they name its parts.
    pub key: String,
    /// In words, to stand in a sentence.
    pub label: String,
    pub value: Option<f64>,
    /// The value, where it is no single number.
    pub text: Option<String>,
    pub content: Content,
    /// It is a distinct count that follows its table's rows.
    is_per_row: bool,
}

impl Section {
    pub const ALL: [Section; 4] = [
        Section::Statistics(Target::Belief),
        Section::Statistics(Target::Truth),
        Section::Cardinalities,
        Section::Settings,
    ];

    pub fn of(parameter: &str, target: Target) -> Section {
        match parameter.split('(').next() {
            Some("cardinality" | "cardinalityAlone") => Section::Cardinalities,
            Some("setting") => Section::Settings,
            _ => Section::Statistics(target),
        }
    }
}

impl Entry {
    fn new(form: &str, names: &[String], label: String, content: Content) -> Entry {
        let parameter = format!("{form}({})", names.join(", "));
        let key = match form {
            "correlation" | "selectivity" => unordered(form, names),
            "cardinality" | "cardinalityAlone" => unordered("cardinality", names),
            _ => parameter.clone(),
        };
        Entry {
            parameter,
            key,
            label,
            value: None,
            text: None,
            content,
            is_per_row: false,
        }
    }

    pub fn of_cardinality(edit: &CardinalityEdit) -> Entry {
        let aliases: Vec<_> = edit.relations.iter().map(|alias| quote(alias)).collect();
        let (form, label) = match &edit.relations[..] {
            [alias] => ("cardinality", format!("filtered rows of {alias}")),
            all if edit.propagate => ("cardinality", format!("rows of {}", all.join(" ⋈ "))),
            all => ("cardinalityAlone", format!("rows of {}", all.join(" ⋈ "))),
        };
        Entry {
            value: Some(edit.rows),
            ..Entry::new(form, &aliases, label, Content::Cardinality(edit.clone()))
        }
    }

    pub fn of_setting(key: &str, json: &Json) -> Entry {
        let text = match json {
            Json::Array(names) => names.iter().map(spelling).collect::<Vec<_>>().join(", "),
            Json::Null => String::new(),
            _ => spelling(json),
        };
        let value = text.parse().ok().filter(|value: &f64| value.is_finite());
        let text = if text.is_empty() { "none".into() } else { text };
        let content = Content::Setting(key.into(), json.clone());
        Entry {
            value,
            text: Some(text).filter(|_| value.is_none()),
            ..Entry::new("setting", &[key.into()], key.into(), content)
        }
    }

    pub fn target(&self) -> Target {
        match self.content {
            Content::Statistic(target, ..) => target,
            _ => Target::Belief,
        }
    }

    /// Whether it says what an earlier entry did. Having been pinned since is no change.
    pub fn repeats(&self, other: &Entry) -> bool {
        if other.is_per_row && !self.is_per_row {
            return false;
        }
        let unpinned = |content: &Content| {
            let mut content = content.clone();
            if let Content::Statistic(_, _, table) = &mut content {
                for column in table.columns.values_mut() {
                    (column.follows_rows, column.common_out_of) = (None, None);
                }
            }
            content
        };
        match (self.value, other.value) {
            (Some(own), Some(others)) if self.text.is_none() && other.text.is_none() => {
                own == others
            }
            _ => unpinned(&self.content) == unpinned(&other.content),
        }
    }
}

fn unordered(form: &str, names: &[String]) -> String {
    let mut names: Vec<_> = names.iter().map(|name| name.to_lowercase()).collect();
    names.sort();
    format!("{form}({})", names.join(", "))
}

impl Scenario {
    pub fn entries(&self, section: Section) -> Vec<Entry> {
        match section {
            Section::Statistics(target) => {
                let mut entries = Vec::new();
                for (table, edit) in target.edits(self).iter().flat_map(|edits| &edits.0) {
                    let mut splitter = Splitter {
                        target,
                        table,
                        entries: &mut entries,
                    };
                    splitter.split(edit);
                }
                entries
            }
            Section::Cardinalities => {
                let stated = self.cardinalities.iter().flatten();
                stated.map(Entry::of_cardinality).collect()
            }
            Section::Settings => {
                let stated = self.settings.iter().flatten();
                stated
                    .map(|(key, value)| Entry::of_setting(key, value))
                    .collect()
            }
        }
    }

    /// Makes these all that a section holds.
    pub(super) fn set_entries(&mut self, section: Section, entries: &[Entry]) {
        match section {
            Section::Statistics(Target::Belief) => self.statistics = None,
            Section::Statistics(Target::Truth) => self.truth = None,
            Section::Cardinalities => self.cardinalities = None,
            Section::Settings => self.settings = None,
        }
        for entry in entries {
            self.add_entry(entry);
        }
    }

    pub(super) fn add_entry(&mut self, entry: &Entry) {
        match entry.content.clone() {
            Content::Statistic(target, table, edit) => {
                let tables = &mut target.edits_mut(self).0;
                tables.entry(table).or_default().merge(*edit)
            }
            Content::Cardinality(edit) => self.cardinalities.get_or_insert_default().push(edit),
            Content::Setting(key, value) => {
                self.settings.get_or_insert_default().insert(key, value);
            }
        }
    }
}

/// Splits one table's edits. Each entry comes after those that it rests on.
struct Splitter<'a> {
    target: Target,
    table: &'a str,
    entries: &'a mut Vec<Entry>,
}

impl Splitter<'_> {
    /// `fill` writes the entry's part of the table's edits.
    fn add(
        &mut self,
        (form, names): (&str, &[String]),
        label: String,
        (value, text): (Option<f64>, Option<String>),
        fill: impl FnOnce(&mut TableEdit),
    ) {
        if value.is_none() && text.is_none() {
            return;
        }
        let mut edit = TableEdit::default();
        fill(&mut edit);
        let content = Content::Statistic(self.target, self.table.into(), edit.into());
        self.entries.push(Entry {
            value,
            text,
            ..Entry::new(form, names, label, content)
        });
    }

    fn split(&mut self, edit: &TableEdit) {
        let (table, name) = (self.table, [quote(self.table)]);
        let label = format!("rows of {table}");
        self.add(("rows", &name), label, (edit.rows, None), |part| {
            part.rows = edit.rows
        });
        let label = format!("pages of {table}");
        self.add(("pages", &name), label, (edit.pages, None), |part| {
            part.pages = edit.pages
        });
        for (name, index) in &edit.indexes {
            self.split_index(name, index);
        }
        for (name, column) in &edit.columns {
            let first = self.entries.len();
            self.split_column(name, column);
            if column.distinct.is_some() {
                self.entries[first].is_per_row =
                    column.follows_rows.unwrap_or(column.distinct == edit.rows);
            }
        }
        for one in &edit.correlations {
            let (names, list) = self.columns(&one.columns);
            let (label, value) = (format!("correlation of {list}"), Some(one.strength));
            self.add(("correlation", &names), label, (value, None), |part| {
                part.correlations.push(one.clone())
            });
        }
        for one in &edit.filters {
            let (names, list) = self.columns(&one.columns);
            let (label, value) = (format!("selectivity on {list}"), Some(one.selectivity));
            self.add(("selectivity", &names), label, (value, None), |part| {
                part.filters.push(one.clone())
            });
        }
        for one in &edit.extended {
            let (names, list) = self.columns(&one.columns);
            let (label, text) = (format!("statistics on {list}"), Some("together".into()));
            self.add(("extended", &names), label, (None, text), |part| {
                part.extended.push(one.clone())
            });
        }
    }

    fn split_index(&mut self, name: &str, edit: &IndexEdit) {
        let names = [quote(self.table), quote(name)];
        let mut add = |form, noun, shown, fill: fn(&mut IndexEdit, &IndexEdit)| {
            self.add((form, &names), format!("{noun} of {name}"), shown, |part| {
                fill(part.indexes.entry(name.into()).or_default(), edit)
            })
        };
        add("height", "height", (edit.height, None), |part, edit| {
            part.height = edit.height
        });
        add("leaves", "leaves", (edit.leaves, None), |part, edit| {
            part.leaves = edit.leaves
        });
        let clustered = edit
            .clustered
            .map(|is| if is { "clustered" } else { "unclustered" }.into());
        add(
            "clustered",
            "clustering",
            (None, clustered),
            |part, edit| part.clustered = edit.clustered,
        );
    }

    fn split_column(&mut self, name: &str, edit: &ColumnEdit) {
        let (names, column) = (
            [format!("{}.{}", quote(self.table), quote(name))],
            format!("{}.{name}", self.table),
        );
        let mut add = |form, noun, shown, fill: fn(&mut ColumnEdit, &ColumnEdit)| {
            self.add(
                (form, &names),
                format!("{noun} of {column}"),
                shown,
                |part| fill(part.columns.entry(name.into()).or_default(), edit),
            )
        };
        add(
            "distinct",
            "distinct values",
            (edit.distinct, None),
            |part, edit| (part.distinct, part.follows_rows) = (edit.distinct, edit.follows_rows),
        );
        add(
            "nulls",
            "null fraction",
            (edit.null_fraction, None),
            |part, edit| part.null_fraction = edit.null_fraction,
        );
        let range = match (&edit.min, &edit.max) {
            (Some(min), Some(max)) => Some(format!("{min} to {max}")),
            (Some(min), None) => Some(format!("from {min}")),
            (None, Some(max)) => Some(format!("up to {max}")),
            (None, None) => None,
        };
        add("min", "range", (None, range), |part, edit| {
            (part.min, part.max) = (edit.min.clone(), edit.max.clone())
        });
        let has_histogram = edit.histogram.is_some() || edit.bucket_shares.is_some();
        let (noun, text) = match (has_histogram, &edit.common) {
            (true, _) => ("values", Some("a histogram".into())),
            (false, Some(_)) => ("values", Some("a list of common ones".into())),
            (false, None) => ("skew", None),
        };
        add("skew", noun, (edit.skew, text), |part, edit| {
            *part = ColumnEdit {
                skew: edit.skew,
                common: edit.common.clone(),
                common_out_of: edit.common_out_of,
                histogram: edit.histogram.clone(),
                bucket_shares: edit.bucket_shares.clone(),
                ..ColumnEdit::default()
            }
        });
    }

    /// Each as a parameter names it, and all in words.
    fn columns(&self, written: &[String]) -> (Vec<String>, String) {
        let are_own = written.len() > 1 && written.iter().all(|name| !name.contains('.'));
        let (mut names, mut words) = (Vec::new(), Vec::new());
        for name in written {
            let (table, column) = name.rsplit_once('.').unwrap_or((self.table, name));
            names.push(format!("{}.{}", quote(table), quote(column)));
            words.push(if are_own {
                column.into()
            } else {
                format!("{table}.{column}")
            });
        }
        (names, words.join(" and "))
    }
}

impl TableEdit {
    /// Adds what `other` states.
    fn merge(&mut self, other: TableEdit) {
        self.rows = other.rows.or(self.rows);
        self.pages = other.pages.or(self.pages);
        self.correlations.extend(other.correlations);
        self.filters.extend(other.filters);
        self.extended.extend(other.extended);
        for (name, other) in other.indexes {
            let own = self.indexes.entry(name).or_default();
            own.height = other.height.or(own.height);
            own.leaves = other.leaves.or(own.leaves);
            own.clustered = other.clustered.or(own.clustered);
        }
        for (name, other) in other.columns {
            let column = self.columns.entry(name).or_default();
            let own = std::mem::take(column);
            *column = ColumnEdit {
                distinct: other.distinct.or(own.distinct),
                follows_rows: other.follows_rows.or(own.follows_rows),
                null_fraction: other.null_fraction.or(own.null_fraction),
                min: other.min.or(own.min),
                max: other.max.or(own.max),
                skew: other.skew.or(own.skew),
                common: other.common.or(own.common),
                common_out_of: other.common_out_of.or(own.common_out_of),
                histogram: other.histogram.or(own.histogram),
                bucket_shares: other.bucket_shares.or(own.bucket_shares),
            };
        }
    }
}
