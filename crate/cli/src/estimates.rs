//! `planscope why` and `planscope numbers`.

use std::io::Write;

use experiments::{Sheet, row};
use views::statistics::{Reason, knobs, why_node, why_set};

use crate::inputs::{Format, Inputs};
use crate::report::Failure;

pub fn why(inputs: &Inputs, aliases: &[String], out: &mut dyn Write) -> Result<(), Failure> {
    let run = inputs.plan_last()?;
    let why = match aliases {
        [] => why_node(&run, run.plan().id)?,
        _ => why_set(&run, aliases)?,
    };
    match inputs.format.unwrap_or(Format::Text) {
        Format::Text => write!(out, "{}", why.reason)?,
        Format::Json => writeln!(out, "{}", serde_json::to_string_pretty(&why.reason)?)?,
        Format::Csv => {
            let mut sheet = Sheet::new(&["depth", "of", "arithmetic", "value", "assumption"]);
            add_rows(&mut sheet, &why.reason, 0);
            write!(out, "{}", sheet.to_csv())?;
        }
    }
    Ok(())
}

fn add_rows(sheet: &mut Sheet, of: &Reason, depth: usize) {
    let row = row![depth, of.label, of.arithmetic, of.value, of.assumption];
    sheet.rows.push(row);
    for part in &of.parts {
        add_rows(sheet, part, depth + 1);
    }
}

pub fn numbers(inputs: &Inputs, out: &mut dyn Write) -> Result<(), Failure> {
    let knobs = knobs(&inputs.plan_last()?);
    let mut sheet = Sheet::new(&["number", "value", "from", "to"]);
    for knob in &knobs {
        let [from, to] = knob.range;
        sheet.rows.push(row![knob.parameter, knob.value, from, to]);
    }
    match inputs.format.unwrap_or(Format::Text) {
        Format::Text => write!(out, "{sheet}")?,
        Format::Json => writeln!(out, "{}", serde_json::to_string_pretty(&knobs)?)?,
        Format::Csv => write!(out, "{}", sheet.to_csv())?,
    }
    Ok(())
}
