//! Golden scripts on the shop of the rules' examples. After a change, run with `UPDATE_GOLDENFILES=1`
//! and review the difference. `docs/passes.md` lists the commands.

use std::collections::BTreeSet;
use std::error::Error;
use std::fmt::Write;

use goldenscript::{ArgumentConsumer, Command, Runner};
use plan::caption::number;
use plan::statistics::CommonValue;
use plan::{Catalog, DataType, Describer, Facts, PassOutcome, Plan, Statistics, Value};
use planscope_optimizer::estimate::{Derivation, PlanEstimator};
use planscope_optimizer::fork::JoinBlock;
use planscope_optimizer::join_order::describe_edge;
use planscope_optimizer::pipeline::{Kind, SLOTS, Step};
use planscope_optimizer::{Context, EXAMPLE_SCHEMA, Environment, Settings};

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

#[derive(Default)]
struct Script {
    catalog: Catalog,
    settings: Settings,
    statistics: Statistics,
    facts: Facts,
    show: String,
    /// Those of the last query.
    steps: Vec<Step>,
    /// The passes that have changed some plan.
    covered: BTreeSet<&'static str>,
}

impl Runner for Script {
    type Command = Command;

    fn run(&mut self, command: &Command, _: &goldenscript::Context) -> Result<String> {
        let mut args = command.consume_args();
        match command.name.as_str() {
            "show" => self.show = word(&mut args)?.into(),
            verb @ ("fires" | "declines") => {
                while let Some(name) = args.next_pos() {
                    let wanted = (name, verb == "fires");
                    let is_wanted = |step: &Step| matches!(step, Step::Rule(step) if (step.rule.name, step.applied) == wanted);
                    if !self.steps.iter().any(is_wanted) {
                        return Err(format!("no step says that {name} {verb}").into());
                    }
                }
            }
            "only" => {
                let kept: Vec<_> = std::iter::from_fn(|| args.next_pos()).collect();
                let others = SLOTS
                    .iter()
                    .filter(|slot| slot.optional && !kept.contains(&slot.name));
                self.settings.passes.disabled = others.map(|slot| slot.name.into()).collect();
            }
            "set" => {
                while let Some((key, value)) = args.next_key() {
                    self.settings.set(key, &value.into())?;
                }
            }
            "rows" => {
                while let Some((table, rows)) = args.next_key() {
                    let table = self.catalog.table(table)?.id;
                    self.statistics.table_mut(table).rows = Some(rows.parse()?);
                }
            }
            "column" => self.state_statistics(&mut args)?,
            "loaded" => self.state_bounds(&mut args)?,
            query => return self.plan(query),
        }
        args.reject_next()?;
        Ok(String::new())
    }
}

impl Script {
    fn state_statistics(&mut self, args: &mut ArgumentConsumer) -> Result {
        let table = self.catalog.table(word(args)?)?;
        let position = table.column(word(args)?)?;
        let ty = table.columns[position].ty;
        let column = self.statistics.table_mut(table.id).column_mut(position);
        column.distinct = args.take_key("distinct").map(str::parse).transpose()?;
        column.null_fraction = args.take_key("nulls").map(str::parse).transpose()?;
        for bound in args.take_key("histogram").unwrap_or("").split_whitespace() {
            column.histogram.push(value(bound, ty)?);
        }
        for entry in args.take_key("common").unwrap_or("").split_whitespace() {
            let (text, fraction) = entry.split_once(':').ok_or("expected VALUE:FRACTION")?;
            let (value, fraction) = (value(text, ty)?, fraction.parse()?);
            column.common.push(CommonValue { value, fraction });
        }
        Ok(())
    }

    fn state_bounds(&mut self, args: &mut ArgumentConsumer) -> Result {
        let table = self.catalog.table(word(args)?)?;
        let position = table.column(word(args)?)?;
        let ty = table.columns[position].ty;
        let mut facts = self.facts.table(table.id).cloned().unwrap_or_default();
        facts
            .columns
            .resize_with(table.columns.len(), Default::default);
        facts.columns[position].bounds = Some((value(word(args)?, ty)?, value(word(args)?, ty)?));
        self.facts.set(table.id, facts);
        Ok(())
    }

    fn plan(&mut self, text: &str) -> Result<String> {
        let query = sql::query(text, &self.catalog)?;
        let env = Environment {
            catalog: &self.catalog,
            settings: &self.settings,
            statistics: &self.statistics,
            facts: &self.facts,
        };
        let mut steps = Vec::new();
        let mut cx = Context::new(env, query.identities);
        cx.recorder = Some(&mut steps);
        let plan = planscope_optimizer::optimize(query.plan.clone(), &mut cx)?;
        let Context { ids, findings, .. } = cx;
        for pass in findings.passes() {
            if pass.outcome == PassOutcome::Changed {
                self.covered.insert(pass.slot.name);
            }
        }

        let mut out = String::new();
        match self.show.as_str() {
            "fork" => {
                for step in &steps {
                    if let Step::Search(search) = step {
                        write_block(&mut out, &search.searched.block, ids.qualified())?;
                    }
                }
            }
            "estimate" => {
                let estimator = PlanEstimator::afresh(env, &findings, &plan).explaining(&ids);
                let derivation = estimator.derivation(&plan).ok_or("no derivation")?;
                write_derivation(&mut out, &derivation, 0)?;
            }
            _ => write_passes(&mut out, &query.plan, &steps, ids.qualified())?,
        }
        self.steps = steps;
        Ok(out)
    }
}

fn word<'a>(args: &mut ArgumentConsumer<'a>) -> Result<&'a str> {
    Ok(args.next_pos().ok_or("an argument is missing")?)
}

fn value(text: &str, ty: DataType) -> Result<Value> {
    Ok(Value::parse(text, ty).ok_or("not a value of the column")?)
}

fn write_passes(out: &mut String, bound: &Plan, steps: &[Step], names: Describer) -> Result {
    let write_plan = |out: &mut String, heading: &str, plan: &Plan| {
        let tree = names.tree(plan);
        writeln!(
            out,
            "{heading}:\n  {}",
            tree.trim_end().replace('\n', "\n  ")
        )
    };
    write_plan(out, "bound", bound)?;
    for step in steps {
        match step {
            Step::Rule(step) => {
                let verb = if step.applied { "fires" } else { "declines" };
                writeln!(out, "{} {verb}: {}", step.rule.name, step.caption)?;
                for link in &step.chain {
                    let (from, to) = (link.from.join(", "), link.to.join(", "));
                    writeln!(out, "  {from} → {to} ({})", link.because)?;
                }
            }
            Step::Pass(pass) if pass.outcome == PassOutcome::Changed => {
                write_plan(out, pass.name, &pass.plan)?
            }
            _ => {}
        }
    }
    Ok(())
}

fn write_block(out: &mut String, block: &JoinBlock, names: Describer) -> Result {
    writeln!(out, "block of {}", block.list(block.all()))?;
    for class in &block.classes {
        let columns: Vec<_> = class
            .members
            .iter()
            .map(|m| names.column(m.column))
            .collect();
        writeln!(out, "  class {}", columns.join(", "))?;
    }
    for edge in block.graph.edges() {
        let (left, right) = (block.list(edge.left), block.list(edge.right));
        let origin = describe_edge(block, edge.origin);
        writeln!(out, "  edge {{{left}}} to {{{right}}}: {origin}")?;
        for rule in edge.rules.iter().chain(&edge.widened_by) {
            let (when, then) = (block.list(rule.when), block.list(rule.then));
            writeln!(out, "    conflict rule {{{when}}} → {{{then}}}")?;
        }
    }
    for held in block.predicates.iter().filter(|predicate| predicate.held) {
        writeln!(out, "  held above: {}", names.expr(&held.predicate.expr))?;
    }
    Ok(())
}

fn write_derivation(out: &mut String, derivation: &Derivation, depth: usize) -> Result {
    let (indent, value) = ("  ".repeat(depth), number(derivation.value));
    writeln!(
        out,
        "{indent}{}: {} = {value}",
        derivation.label, derivation.arithmetic
    )?;
    for part in &derivation.parts {
        write_derivation(out, part, depth + 1)?;
    }
    Ok(())
}

#[test]
fn scripts_match_and_cover_every_pass() -> Result {
    let mut covered = BTreeSet::new();
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/scripts"))? {
        let mut script = Script {
            catalog: sql::catalog(EXAMPLE_SCHEMA)?,
            ..Script::default()
        };
        goldenscript::run(&mut script, entry?.path())?;
        covered.append(&mut script.covered);
    }
    for slot in SLOTS.iter().filter(|slot| slot.kind != Kind::Foreign) {
        assert!(covered.contains(slot.name), "no script shows {}", slot.name);
    }
    Ok(())
}
