use plan::{Error, Result};
use search::ordered::Methods;
use serde_json::Value as Json;

use super::{SettingType, SettingValue, settings};

const METHOD_NAMES: [&str; 5] = ["page-loop", "block-loop", "index-loop", "merge", "hash"];

impl SettingValue for Methods {
    fn ty() -> SettingType {
        SettingType::Names
    }

    fn read(json: &Json) -> Result<Methods> {
        let names = Vec::<String>::read(json)?;
        if let Some(unknown) = names
            .iter()
            .find(|name| !METHOD_NAMES.contains(&name.as_str()))
        {
            return Err(Error::unknown("join method", unknown, METHOD_NAMES));
        }
        let [page_loop, block_loop, index_loop, merge, hash] =
            METHOD_NAMES.map(|name| names.iter().any(|on| on == name));
        Ok(Methods {
            page_loop,
            block_loop,
            index_loop,
            merge,
            hash,
        })
    }

    fn write(&self) -> Json {
        let switches = [
            self.page_loop,
            self.block_loop,
            self.index_loop,
            self.merge,
            self.hash,
        ];
        METHOD_NAMES
            .into_iter()
            .zip(switches)
            .filter(|(_, on)| *on)
            .map(|(name, _)| name)
            .collect()
    }
}

/// A join needs a page for each input and one for its output. A sweep's fractions are rounded down.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BufferPages(pub f64);

impl BufferPages {
    pub const LEAST: f64 = 3.0;
}

impl SettingValue for BufferPages {
    fn ty() -> SettingType {
        u64::ty()
    }

    fn read(json: &Json) -> Result<BufferPages> {
        match f64::read(json)? {
            pages if pages >= BufferPages::LEAST => Ok(BufferPages(pages.floor())),
            pages => Err(Error::input(format!(
                "a join needs at least {} buffer pages, not {pages}",
                BufferPages::LEAST
            ))),
        }
    }

    fn write(&self) -> Json {
        self.0.into()
    }
}

settings!(PageSettings {
    /// Under `page-io`, the pages that fit in memory.
    "cost.bufferPages" => buffer_pages: BufferPages = BufferPages(100.0),
    /// Under `page-io`, the join methods to try: page-loop, block-loop, index-loop, merge, hash.
    "cost.joinMethods" => methods: Methods =
        Methods { page_loop: true, block_loop: true, index_loop: true, merge: true, hash: true },
    /// Under `page-io`, each use of an index first reads one page for each level above the leaves.
    "cost.descendIndex" => descend_index: bool = true,
    /// Under `page-io`, a nested loop writes out its filtered inner table and rereads that.
    "cost.materializeInner" => materialize_inner: bool = false,
    /// Under `page-io`, a merge join takes over the last pass of its sorts when it has the buffers.
    "cost.mergeLastPass" => merge_last_pass: bool = false,
    /// Under `page-io`, keeps the cheapest plan in each order that a later join, GROUP BY or ORDER BY can use.
    "search.interestingOrders" => interesting_orders: bool = true,
});
