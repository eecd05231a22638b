//! What the user may say about a file, and what they are asked when it is ambiguous.

use indexmap::IndexMap;
use plan::Error;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Whatever is left out is found from the file.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
#[ts(optional_fields)]
pub struct CsvOptions {
    /// Whether the first row names the columns.
    pub header: Option<bool>,
    /// Whether lines that look like titles, units or remarks are kept.
    pub remarks: Option<bool>,
    /// Whether 01/02/2024 is in February.
    pub day_first: Option<bool>,
    /// Whether 1,234 is less than two.
    pub decimal_comma: Option<bool>,
    /// Whether rows that are labelled "Total" are kept.
    pub totals: Option<bool>,
    /// Whether the file replaces the rows that earlier files gave its tables, or adds to them.
    pub replace: Option<bool>,
    /// Types, as in SQL, by column name.
    #[ts(as = "Option<IndexMap<String, String>>")]
    pub types: IndexMap<String, String>,
    /// Types that were chosen for a file that this one replaces. One that a cell does not fit is given up.
    #[ts(as = "Option<IndexMap<String, String>>")]
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub earlier_types: IndexMap<String, String>,
}

#[derive(Clone, Copy, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum CsvOption {
    Header,
    Remarks,
    DayFirst,
    DecimalComma,
    Totals,
    Replace,
}

/// Setting `option` to true or false answers it.
#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct CsvQuestion {
    pub option: CsvOption,
    pub doubt: String,
    pub if_true: String,
    pub if_false: String,
}

impl CsvOption {
    /// A question that this option answers, with what a yes and a no would mean.
    pub fn ask(self, doubt: String, if_true: &str, if_false: &str) -> CsvQuestion {
        CsvQuestion {
            option: self,
            doubt,
            if_true: if_true.into(),
            if_false: if_false.into(),
        }
    }
}

impl From<CsvQuestion> for Error {
    fn from(question: CsvQuestion) -> Error {
        let (if_true, if_false) = (question.if_true, question.if_false);
        let flag = match question.option {
            CsvOption::Header => "--header",
            CsvOption::Remarks => "--remarks",
            CsvOption::DayFirst => "--day-first",
            CsvOption::DecimalComma => "--decimal-comma",
            CsvOption::Totals => "--totals",
            CsvOption::Replace => "--replace",
        };
        Error::input(question.doubt).with_hint(format!(
            "pass {flag}=true for \"{if_true}\", or {flag}=false for \"{if_false}\""
        ))
    }
}
