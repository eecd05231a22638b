//! Whether one index is used, lost or cannot serve, and the sentence that says so.

use std::rc::Rc;

use optimizer::cost::postgres::{Obstacle, TableUse, storage};
use optimizer::join_order::WholePlan;
use optimizer::settings::{ForcedIndex, Indexes};
use plan::physical::Node;
use plan::{Caption, Link, Name, Role};
use search::FUZZ;

use super::subject::Subject;
use super::{IndexStanding, IndexVerdict, obstacle};
use crate::prelude::*;

/// An index's standing, the cost of the plan that it is compared with, and the reason.
type Finding = (IndexStanding, Option<f64>, Caption);

pub fn judge(run: &Run, subject: &Subject) -> Result<IndexVerdict> {
    let drop = subject.drop_statement(run);
    let (standing, cost, verdict) = match subject.scan_in(&run.whole_plan()?.root) {
        Some(scan) => used(run, scan, drop.as_deref())?,
        None => {
            let each = subject.uses.iter().map(|usage| unused(run, subject, usage));
            let findings = each.collect::<Result<Vec<Finding>>>()?.into_iter();
            let nearest =
                findings.min_by_key(|(standing, cost, _)| (*standing, cost.map(f64::to_bits)));
            nearest.expect("a subject's table is in the query")
        }
    };
    Ok(IndexVerdict {
        name: subject.index.name.clone(),
        table: subject.table().name.clone(),
        definition: subject.definition(run),
        standing,
        cost,
        verdict,
        wins: Vec::new(),
        drop,
    })
}

pub fn relation(alias: &Name) -> Caption {
    Caption::default()
        .code(&**alias)
        .linked(Link::Relations(vec![alias.to_string()]))
}

/// `an Index Scan`, `a Seq Scan`.
pub fn with_article(node: &Node) -> String {
    let name = node.name();
    let article = if name.starts_with(['A', 'I']) {
        "an"
    } else {
        "a"
    };
    format!("{article} {name}")
}

/// `1,200 instead of 300`.
pub fn instead_of(cost: f64, other: f64) -> Caption {
    let caption = Caption::default().number_as(Role::Strong, cost);
    caption.text(" instead of ").number(other).comparing_all()
}

fn used(run: &Run, scan: &Node, drop: Option<&str>) -> Result<Finding> {
    let alias = scan.alias.clone().unwrap_or_default();
    let caption = Caption::new("The plan reads ")
        .then(relation(&alias))
        .text(format!(" through it, by {}.", with_article(scan)));
    // A foreign key may rest on it.
    let without = drop.and_then(|statement| run.after(statement).ok()?.cost());
    let Some(without) = without else {
        return Ok((IndexStanding::Used, None, caption));
    };
    let caption = caption
        .text(" Without it, the plan would cost ")
        .then(instead_of(without, run.whole_plan()?.root.cost.total));
    Ok((IndexStanding::Used, Some(without), caption.text(".")))
}

fn unused(run: &Run, subject: &Subject, usage: &TableUse) -> Result<Finding> {
    let obstacle = usage.obstacle(&subject.index);
    let hindrance = obstacle
        .as_ref()
        .map(|it| obstacle::in_words(it, subject, run));
    let unusable = |caption| Ok((IndexStanding::Unusable, None, caption));
    if let Some(Obstacle::NotModelled(_)) = obstacle {
        return Ok((
            IndexStanding::NotModelled,
            None,
            hindrance.unwrap_or_default(),
        ));
    }
    if run.settings().search.indexes == Indexes::None {
        return unusable(Caption::new(
            "The setting search.indexes is none, so no index is used.",
        ));
    }
    let (chosen, forced) = (&run.whole_plan()?.root, forced_plan(run, subject, usage)?);
    let Some(scan) = subject.scan_in(&forced.root) else {
        let standing = match obstacle {
            Some(Obstacle::Untested) => IndexStanding::Unrelated,
            _ => IndexStanding::Unusable,
        };
        let no_loop = Caption::new("Only a join tests its first key, and no legal plan has ")
            .then(relation(&usage.scan.alias))
            .text(" inside a loop that could give it that key.");
        return Ok((standing, None, hindrance.unwrap_or(no_loop)));
    };
    if forced.root.cost.disabled > chosen.cost.disabled {
        return unusable(Caption::new(
            "Every plan that uses it needs an operator that a setting has switched off.",
        ));
    }
    let (cost, least) = (forced.root.cost.total, chosen.cost.total);
    // A partial index narrows a scan by what it leaves out.
    let is_subset = subject.index.predicate.is_some() && obstacle == Some(Obstacle::Untested);
    let opening = hindrance
        .filter(|_| !is_subset)
        .unwrap_or(Caption::new("It can serve this query, but loses."));
    let caption = opening
        .text(" With it the plan would cost ")
        .then(instead_of(cost, least))
        .text(". ")
        .then(match cost <= least * FUZZ {
            true => Caption::new("PostgreSQL takes costs within 1% for equal, and keeps the path that it found first."),
            false => how_it_would_read(run, scan, usage, chosen),
        });
    Ok((IndexStanding::Lost, Some(cost), caption))
}

/// The best plan in which every other way to read the table is a last resort.
fn forced_plan(run: &Run, subject: &Subject, usage: &TableUse) -> Result<Rc<WholePlan>> {
    let mut settings = run.settings().clone();
    settings.forced_index = Some(ForcedIndex {
        alias: usage.scan.alias.clone(),
        names: subject.names.clone(),
    });
    let decisions = run.decisions_under(run.statistics(), Some(&settings), None)?;
    decisions
        .whole_plan
        .ok_or_else(|| Error::internal("a forced index left no plan"))
}

fn how_it_would_read(run: &Run, scan: &Node, usage: &TableUse, chosen: &Node) -> Caption {
    let mut caption = Caption::new(format!("That plan has {} that gives ", with_article(scan)));
    let rows = scan.rows * scan.processes.max(1.0);
    caption = match &scan.table {
        _ if scan.is_parameterized => caption.rows(rows).text(" in each round of a loop"),
        Some(table) => {
            let all = storage::heap(run.environment(), table).rows;
            caption.number(rows.min(all).round()).text(" of ").rows(all)
        }
        None => caption.rows(rows),
    };
    let mut rival = None;
    chosen.walk(&mut |node| {
        if node.table.is_some() && node.alias.as_ref() == Some(&usage.scan.alias) {
            rival = Some(node);
        }
    });
    let Some(rival) = rival else {
        return caption.text(".");
    };
    let indexes: Vec<&str> = rival.indexes().into_iter().map(|name| &**name).collect();
    caption = caption.text(format!(
        ", where the chosen one has {}",
        with_article(rival)
    ));
    match indexes[..] {
        [] => caption.text("."),
        _ => caption
            .text(" using ")
            .code(indexes.join(" and "))
            .text("."),
    }
}
