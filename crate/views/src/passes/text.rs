//! The story of a plan as text: what `planscope passes` prints, and golden scripts keep.

use plan::{PassOutcome, Result};

use super::diff::{Change, DiffLine, lines};
use super::pass_diff;
use crate::Timeline;

impl Timeline {
    /// The bound plan, then each pass that changed it, with its steps and the plan that it left.
    pub fn passes_text(&self) -> Result<String> {
        let mut text = String::from("bound\n");
        write_lines(&mut text, &lines(&self.run.query().plan, self.run.ids()));
        for (position, pass) in self.passes().iter().enumerate() {
            let has_changed = pass.outcome == PassOutcome::Changed;
            if has_changed || !pass.rules.is_empty() {
                text += &format!("{}\n", pass.name);
            }
            for rule in &pass.rules {
                let verb = if rule.applied { "applies" } else { "declines" };
                text += &format!("  {verb}: {}\n", self.step(rule.step)?.caption);
                for link in self.chain_at(rule.step) {
                    let (from, to) = (link.from.join(", "), link.to.join(", "));
                    text += &format!("    {from} → {to} ({})\n", link.because);
                }
            }
            if has_changed {
                let mut after = pass_diff(&self.run, position)?.lines;
                after.retain(|line| line.change != Change::Removed);
                write_lines(&mut text, &after);
            }
        }
        Ok(text)
    }
}

/// A star marks the lines that are new.
fn write_lines(text: &mut String, lines: &[DiffLine]) {
    for line in lines {
        let mark = if line.change == Change::Added {
            '*'
        } else {
            '|'
        };
        *text += &format!("  {mark} {}{}\n", "  ".repeat(line.depth), line.text);
    }
}
