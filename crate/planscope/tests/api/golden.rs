//! Golden scripts: each query, the plan after every pass that changed it, and its rows. After a change,
//! run with `UPDATE_GOLDENFILES=1` and review the difference.

use std::error::Error;

use engine::Engine;
use goldenscript::{Command, Context, Runner};
use views::Timeline;

use crate::support::{rows, shop};

/// Of a longer result, only the number of rows is kept.
const ROWS_SHOWN: usize = 6;

struct Story(Engine);

impl Runner for Story {
    type Command = Command;

    fn run(&mut self, command: &Command, _: &Context) -> Result<String, Box<dyn Error>> {
        let scenario = shop(&command.name);
        let run = self.0.optimize(&scenario)?;
        let result = rows(&run);
        assert_eq!(
            result,
            rows(
                &self
                    .0
                    .optimize(&scenario.with_setting("passes.disabled", "all"))?
            )
        );
        let shown = if result.len() > ROWS_SHOWN {
            &[]
        } else {
            &result[..]
        };
        let lines: String = shown.iter().map(|row| format!("  {row}\n")).collect();
        Ok(format!(
            "{}rows: {}\n{lines}",
            Timeline::of(&run).unwrap().passes_text()?,
            result.len()
        ))
    }
}

#[test]
fn scripts() {
    let mut story = Story(Engine::default());
    for entry in
        std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/api/scripts")).unwrap()
    {
        goldenscript::run(&mut story, entry.unwrap().path()).unwrap();
    }
}
