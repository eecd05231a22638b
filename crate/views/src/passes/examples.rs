//! For every rule, a query on which it fires and one on which it must not. The page opens them, and the
//! tests run them.

use engine::{Engine, Scenario};
use optimizer::pipeline::{Kind, SLOTS};
use optimizer::{EXAMPLE_SCHEMA, EXAMPLES};
use plan::{Error, Result};
use serde::Serialize;
use ts_rs::TS;

use crate::Timeline;

#[derive(Clone, Debug, Serialize, TS)]
pub struct PassRules {
    pub name: &'static str,
    pub kind: Kind,
    pub description: &'static str,
    pub examples: Vec<RuleExample>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct RuleExample {
    pub pass: &'static str,
    /// `None` for a pass that has no separate rules.
    pub rule: Option<&'static str>,
    pub algebra: Option<&'static str>,
    pub fires: &'static str,
    pub declines: &'static str,
    #[serde(skip)]
    settings: Vec<(&'static str, &'static str)>,
}

/// Each pass once, in the usual order.
pub fn rule_catalog() -> Vec<PassRules> {
    let mut passes: Vec<PassRules> = Vec::new();
    for slot in SLOTS {
        if passes.iter().all(|pass| pass.name != slot.name) {
            let mut examples: Vec<_> = EXAMPLES.split("\n\n").filter_map(parse).collect();
            examples.retain(|example| example.pass == slot.name);
            for example in &mut examples {
                let rule = slot.rules.iter().find(|r| Some(r.name) == example.rule);
                example.algebra = rule.map(|rule| rule.algebra);
            }
            passes.push(PassRules {
                name: slot.name,
                kind: slot.kind,
                description: slot.description,
                examples,
            });
        }
    }
    passes
}

fn parse(paragraph: &'static str) -> Option<RuleExample> {
    let mut lines = paragraph.lines();
    let mut words = lines.next()?.strip_prefix("-- ")?.split(' ');
    let pass = words.next()?;
    let rule = words.clone().find(|word| !word.contains('='));
    let settings = words.filter_map(|word| word.split_once('=')).collect();
    Some(RuleExample {
        pass,
        rule,
        algebra: None,
        fires: lines.next()?,
        declines: lines.next()?,
        settings,
    })
}

/// The query with each of its outermost clauses on a line of its own.
fn in_lines(query: &str) -> String {
    const CLAUSES: [&str; 12] = [
        "SELECT", "FROM", "WHERE", "GROUP", "HAVING", "ORDER", "LIMIT", "UNION", "EXCEPT", "LEFT",
        "FULL", "JOIN",
    ];
    let (mut text, mut depth, mut previous) = (String::new(), 0, "");
    for word in query.split(' ') {
        let starts_clause = depth == 0
            && CLAUSES.contains(&word)
            && !["LEFT", "FULL", "DISTINCT"].contains(&previous);
        if !text.is_empty() {
            text.push(if starts_clause { '\n' } else { ' ' });
        }
        text += word;
        depth = depth + word.matches('(').count() - word.matches(')').count();
        previous = word;
    }
    text
}

impl RuleExample {
    pub fn find(pass: &str, rule: Option<&str>) -> Result<RuleExample> {
        let passes = rule_catalog();
        let Some(found) = passes.iter().find(|known| known.name == pass) else {
            return Err(Error::unknown("pass", pass, passes.iter().map(|p| p.name)));
        };
        let mut examples = found.examples.iter();
        let rules = examples.clone().filter_map(|example| example.rule);
        let example = examples.find(|example| rule.is_none() || example.rule == rule);
        example
            .cloned()
            .ok_or_else(|| Error::unknown("rule", rule.unwrap_or(pass), rules))
    }

    pub fn scenario(&self, fires: bool) -> Scenario {
        let name = self.rule.unwrap_or(self.pass).replace('_', " ");
        let (query, verdict) = if fires {
            (self.fires, "it applies")
        } else {
            (self.declines, "it must not apply")
        };
        let mut scenario = Scenario::new(EXAMPLE_SCHEMA, in_lines(query));
        scenario.title = Some(format!("{name}: {verdict}"));
        for (key, value) in &self.settings {
            scenario = scenario.with_setting(key, *value);
        }
        scenario
    }

    /// The step to open the example at: the rule's own, or else the end of its pass.
    pub fn step(&self, fires: bool, engine: &mut Engine) -> Result<usize> {
        let passes = Timeline::of(&engine.optimize(&self.scenario(fires))?)?.passes();
        let own = || passes.iter().filter(|pass| pass.name == self.pass);
        let used = own()
            .flat_map(|pass| &pass.rules)
            .find(|used| Some(used.rule) == self.rule && used.applied == fires);
        Ok(used
            .map(|used| used.step)
            .or(own().next().map(|pass| pass.last))
            .unwrap_or(0))
    }
}
