//! The memo as a table that is searched by tables and sorted. Only the rows in sight are put in order,
//! so a request takes time in proportion to the memo's size, and nothing is kept between requests.

use std::iter::zip;
use std::ops::Range;

use plan::{Result, same_name};
use search::RelSet;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::MemoEntry;
use super::trace::{Event, Moment, SearchTrace};
use crate::Timeline;

#[derive(Clone, Copy, Debug, Default, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum MemoOrder {
    /// As the search found them.
    #[default]
    Found,
    /// By the number of tables.
    Size,
    Rows,
    Cost,
}

/// Which entries to list, and in what order. Equal entries stay in the order in which they were found.
#[derive(Clone, Debug, Default, Deserialize, TS)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct MemoListing {
    /// A set must have a table for each word: an alias or, failing that, the start of an alias or of a table's name.
    pub with: Option<Vec<String>>,
    pub order: Option<MemoOrder>,
    pub descending: Option<bool>,
    /// A set of aliases that is listed whatever the words are, as the step's own sets are.
    pub selected: Option<Vec<String>>,
}

/// Part of a listing. A place is a position in the listing, from 0.
#[derive(Clone, Debug, Default, Serialize, TS)]
pub struct MemoTable {
    /// The entries that the memo has.
    pub size: usize,
    /// Those that have the tables asked for.
    pub matching: usize,
    /// Those, the step's own and the selected one.
    pub listed: usize,
    /// The words that name no table of this join block. They are ignored.
    pub unknown: Vec<String>,
    /// The places of the step's two sets, of the set that it is finding a plan for, and of the selected set.
    pub subgraph: Option<usize>,
    pub complement: Option<usize>,
    pub result: Option<usize>,
    pub selected: Option<usize>,
    /// The one of those that should be in the middle.
    pub focus: Option<usize>,
    /// By place: those four, the range asked for, and a range as long around `focus`.
    pub entries: Vec<ListedEntry>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct ListedEntry {
    pub place: usize,
    #[serde(flatten)]
    pub entry: MemoEntry,
}

/// What an entry is sorted by, and then its row in the memo.
type Key = (u64, usize);

/// The keys that a full sort would leave at these places.
fn sorted_range(keys: &mut [Key], places: Range<usize>) -> &[Key] {
    if places.is_empty() {
        return &[];
    }
    keys.select_nth_unstable(places.end - 1);
    keys[..places.end].select_nth_unstable(places.start);
    keys[places.clone()].sort_unstable();
    &keys[places]
}

impl SearchTrace {
    /// The relations that a typed word may mean.
    fn meant_by(&self, word: &str) -> RelSet {
        let relations = || self.graph.relations.iter().enumerate();
        if let Some((exact, _)) = relations().find(|(_, each)| same_name(&each.alias, word)) {
            return RelSet::single(exact);
        }
        let start = word.to_lowercase();
        let begins = |name: &str| name.to_lowercase().starts_with(&start);
        relations()
            .filter(|(_, each)| begins(&each.alias) || each.table.as_deref().is_some_and(begins))
            .map(|(position, _)| position)
            .collect()
    }

    fn sort_key(&self, row: usize, listing: &MemoListing, moment: Moment) -> Key {
        let log = self.log();
        // Numbers that are not negative are in the order of their bits.
        let key = match listing.order.unwrap_or_default() {
            MemoOrder::Found => row as u64,
            MemoOrder::Size => log.entry(row).set.len() as u64,
            MemoOrder::Rows => log.entry(row).rows.abs().to_bits(),
            MemoOrder::Cost => log.cost(row, moment.pairs).abs().to_bits(),
        };
        let is_descending = listing.descending == Some(true);
        (if is_descending { !key } else { key }, row)
    }

    fn memo_table(
        &self,
        step: usize,
        listing: &MemoListing,
        first: usize,
        count: usize,
    ) -> MemoTable {
        let (log, event) = (self.log(), self.event(step));
        let moment = self.moment(&event);
        let (subgraph, complement) = self.sets(&event);
        let result = match event {
            Event::Done => self.block().all(),
            _ => subgraph | complement,
        };
        let selected = self.set_named(listing.selected.as_deref().unwrap_or_default());
        let pinned = [subgraph, complement, result, selected.unwrap_or_default()]
            .map(|set| self.row(set, moment));

        let (mut wanted, mut unknown) = (Vec::new(), Vec::new());
        for word in listing.with.iter().flatten() {
            match self.meant_by(word) {
                RelSet::EMPTY => unknown.push(word.clone()),
                meant => wanted.push(meant),
            }
        }
        let (mut keys, mut matching) = (Vec::new(), 0);
        for (row, entry) in log.entries(moment.pairs)[..moment.entries]
            .iter()
            .enumerate()
        {
            let matches = wanted.iter().all(|&meant| entry.set.intersects(meant));
            matching += usize::from(matches);
            if matches || pinned.contains(&Some(row)) {
                keys.push(self.sort_key(row, listing, moment));
            }
        }

        let place_of = |row| {
            let key = self.sort_key(row, listing, moment);
            keys.iter().filter(|&&other| other < key).count()
        };
        let places = pinned.map(|row| row.map(place_of));
        let [subgraph, complement, result, selected] = places;
        let (listed, focus) = (keys.len(), selected.or(result).or(subgraph));
        let around = focus.map(|focus| {
            focus
                .saturating_sub(count / 2)
                .min(listed.saturating_sub(count))
        });

        let mut shown: Vec<(usize, usize)> =
            zip(places.into_iter().flatten(), pinned.into_iter().flatten()).collect();
        for start in around.into_iter().chain([first]) {
            let range = start.min(listed)..start.saturating_add(count).min(listed);
            let rows = sorted_range(&mut keys, range.clone())
                .iter()
                .map(|&(_, row)| row);
            shown.extend(zip(range, rows));
        }
        shown.sort_unstable();
        shown.dedup();
        let entry = |(place, row)| ListedEntry {
            place,
            entry: self.memo_entry(row, &log.tree(row, moment.pairs)),
        };
        MemoTable {
            size: moment.entries,
            matching,
            listed,
            unknown,
            subgraph,
            complement,
            result,
            selected,
            focus,
            entries: shown.into_iter().map(entry).collect(),
        }
    }
}

impl Timeline {
    /// The memo after a step, searched and sorted: `count` entries from the place `first`, and the step's own.
    pub fn memo_table(
        &self,
        step: usize,
        listing: &MemoListing,
        first: usize,
        count: usize,
    ) -> Result<MemoTable> {
        let found = self.block_at(step)?;
        let table = found.map(|(search, step)| search.memo_table(step, listing, first, count));
        Ok(table.unwrap_or_default())
    }
}
