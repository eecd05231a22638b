//! `planscope settings`.

use std::io::Write;

use engine::Error;

use crate::inputs::{Format, Inputs};
use crate::report::Failure;

pub fn settings(inputs: &Inputs, out: &mut dyn Write) -> Result<(), Failure> {
    let workspace = inputs.load()?;
    let configuration = workspace.database.catalog().configuration();
    let settings = workspace.scenario.settings_under(configuration)?.describe();
    match inputs.format.unwrap_or(Format::Text) {
        Format::Json => writeln!(out, "{}", serde_json::to_string_pretty(&settings)?)?,
        Format::Csv => return Err(Error::input("settings prints text or json, not csv").into()),
        Format::Text => {
            for setting in settings {
                writeln!(out, "{} = {}", setting.key, setting.value)?;
                writeln!(out, "    {}", setting.help)?;
                if let engine::SettingType::Choice { choices } = setting.ty {
                    writeln!(out, "    One of: {}", choices.join(", "))?;
                }
            }
        }
    }
    Ok(())
}
