use plan::{Error, JoinMethod, Result};
use serde_json::Value as Json;

use super::{SettingType, SettingValue, settings};

/// The join methods that may be used, by their positions in [`JoinMethod::ALL`].
#[derive(Clone, Copy)]
pub struct JoinMethods([bool; JoinMethod::ALL.len()]);

impl JoinMethods {
    pub fn allows(self, method: JoinMethod) -> bool {
        self.0[method as usize]
    }
}

impl SettingValue for JoinMethods {
    fn ty() -> SettingType {
        SettingType::Names
    }

    fn read(json: &Json) -> Result<JoinMethods> {
        let known = JoinMethod::ALL.map(JoinMethod::name);
        let names = Vec::<String>::read(json)?;
        if let Some(unknown) = names.iter().find(|name| !known.contains(&name.as_str())) {
            return Err(Error::unknown("join method", unknown, known));
        }
        Ok(JoinMethods(
            known.map(|method| names.iter().any(|name| name == method)),
        ))
    }

    fn write(&self) -> Json {
        let allowed = JoinMethod::ALL
            .into_iter()
            .filter(|&method| self.allows(method));
        allowed.map(JoinMethod::name).collect()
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
    "cost.joinMethods" => methods: JoinMethods = JoinMethods([true; JoinMethod::ALL.len()]),
    /// Under `page-io`, each use of an index first reads one page for each level above the leaves.
    "cost.descendIndex" => descend_index: bool = true,
    /// Under `page-io`, a nested loop writes out its filtered inner table and rereads that.
    "cost.materializeInner" => materialize_inner: bool = false,
    /// Under `page-io`, a merge join takes over the last pass of its sorts when it has the buffers.
    "cost.mergeLastPass" => merge_last_pass: bool = false,
    /// Under `page-io`, keeps the cheapest plan in each order that a later join, GROUP BY or ORDER BY can use.
    "search.interestingOrders" => interesting_orders: bool = true,
});
