//! The plan as advice for PostgreSQL's `pg_plan_advice`: the order, the methods, the scans and the Gathers.

use indexmap::IndexMap;
use io::export::written_alias;
use optimizer::join_order::SearchedBlock;
use optimizer::physical::{LevelName, filters_over};
use plan::physical::{JoinType, Node, Operator};
use plan::quote::{identifier, string};
use plan::{JoinMethod, Op, Plan, Result};
use search::{JoinTree, RelSet};

use crate::Run;

/// Each tag with its targets.
type Advice = IndexMap<&'static str, Vec<String>>;

pub fn advised(run: &Run) -> Result<String> {
    run.whole_plan()?;
    let (mut lines, mut advice, mut unnamed) = (Vec::new(), Advice::new(), Vec::new());
    for searched in run.searches().of_query() {
        let Some(names) = names_of(searched, run) else {
            unnamed.extend(
                searched
                    .block
                    .aliases(searched.block.all())
                    .map(|it| identifier(it)),
            );
            continue;
        };
        let (level, tree) = (Level { searched, names }, &searched.solution.tree);
        if tree.inputs.is_some() {
            lines.push(format!("JOIN_ORDER({})", level.order(tree)));
        }
        level.advise(tree, false, &mut advice);
    }
    lines.extend(
        advice
            .iter()
            .map(|(tag, targets)| format!("{tag}({})", targets.join(" "))),
    );

    let mut text = String::from("-- pg_plan_advice comes with PostgreSQL 19.\n");
    if !unnamed.is_empty() {
        unnamed.sort();
        unnamed.dedup();
        let tables = unnamed.join(", ").replace(['\n', '\r'], " ");
        text += &format!(
            "-- There is no advice on {tables}: PostgreSQL's names for them are not certain.\n"
        );
    }
    let advice = string(&format!("\n  {}\n", lines.join("\n  ")));
    let query = run.query_text().trim_end_matches(';');
    Ok(format!(
        "{text}LOAD 'pg_plan_advice';\nSET pg_plan_advice.advice = {advice};\n{query};\n"
    ))
}

/// What advice calls each relation of a level. PostgreSQL numbers names that repeat, in an order that we lack.
fn names_of(searched: &SearchedBlock, run: &Run) -> Option<Vec<String>> {
    let level = &searched.layout.level;
    let others = run.searches().of_query().iter();
    if others
        .filter(|it| it.layout.level.name == level.name)
        .count()
        > 1
    {
        return None;
    }
    let suffix = match &level.name {
        LevelName::Main => String::new(),
        LevelName::Written(name) => format!("@{}", identifier(&name.to_lowercase())),
        LevelName::Subplan(stem) => format!("@{stem}_1"),
        LevelName::None => return None,
    };
    let mut names = Vec::new();
    for relation in &searched.block.relations {
        let (_, below) = filters_over(&relation.plan);
        let name = identifier(&own_name(below, searched, run)?) + &suffix;
        if names.contains(&name) {
            return None;
        }
        names.push(name);
    }
    Some(names)
}

fn own_name(relation: &Plan, searched: &SearchedBlock, run: &Run) -> Option<String> {
    match &relation.op {
        Op::Scan(scan) if scan.alias == scan.table.name => {
            Some(scan.table.full_name.name.to_string())
        }
        Op::Scan(scan) => written_alias(relation, scan, run.text()),
        Op::BufferScan(scan) => Some(scan.alias.to_lowercase()),
        _ => {
            let planned = searched.layout.level.subqueries.get(&relation.id)?;
            Some(planned.alias.as_ref()?.to_lowercase())
        }
    }
}

struct Level<'a> {
    searched: &'a SearchedBlock,
    names: Vec<String>,
}

impl Level<'_> {
    /// The outermost first. An inner input that is itself a join is in brackets.
    fn order(&self, tree: &JoinTree) -> String {
        match tree.inputs.as_deref() {
            None => self.names[tree.set.lowest()].clone(),
            Some((outer, inner)) if inner.set.is_single() => {
                format!("{} {}", self.order(outer), self.order(inner))
            }
            Some((outer, inner)) => format!("{} ({})", self.order(outer), self.order(inner)),
        }
    }

    fn target(&self, set: RelSet) -> String {
        let names: Vec<&str> = set.iter().map(|relation| &*self.names[relation]).collect();
        match names[..] {
            [only] => only.into(),
            _ => format!("({})", names.join(" ")),
        }
    }

    fn advise(&self, tree: &JoinTree, mut is_gathered: bool, advice: &mut Advice) {
        let mut add = |tag, target| advice.entry(tag).or_default().push(target);
        for above in &tree.above {
            let tag = match above.operator {
                Operator::Gather => "GATHER",
                Operator::GatherMerge => "GATHER_MERGE",
                Operator::Unique | Operator::Aggregate(..) if above.stage == 0 => "SEMIJOIN_UNIQUE",
                _ => continue,
            };
            is_gathered |= tag.starts_with("GATHER");
            add(tag, self.target(tree.set));
        }
        let Some(node) = tree.described(&self.searched.block.graph, &*self.searched.coster) else {
            return;
        };
        let Some((outer, inner)) = tree.inputs.as_deref() else {
            let name = self.target(tree.set);
            // A min or a max that is found in an index is planned apart, under another name.
            if tree.path.is_some_and(|path| path.stage > 0) {
                return;
            }
            if !is_gathered {
                add("NO_GATHER", name.clone());
            }
            if let Some((tag, index)) = scan_advice(&node) {
                add(tag, format!("{name}{index}"));
            }
            return;
        };
        add(join_tag(&node), self.target(inner.set));
        match node.join {
            Some(JoinType::Semi) => add("SEMIJOIN_NON_UNIQUE", self.target(inner.set)),
            Some(JoinType::RightSemi) => add("SEMIJOIN_NON_UNIQUE", self.target(outer.set)),
            _ => {}
        }
        self.advise(outer, is_gathered, advice);
        self.advise(inner, is_gathered, advice);
    }
}

fn join_tag(join: &Node) -> &'static str {
    let inner = join.inputs().last().map(|input| input.operator);
    match (join.operator.method(), inner) {
        (Some(JoinMethod::Hash), _) => "HASH_JOIN",
        (Some(JoinMethod::Merge), Some(Operator::Materialize)) => "MERGE_JOIN_MATERIALIZE",
        (Some(JoinMethod::Merge), _) => "MERGE_JOIN_PLAIN",
        (_, Some(Operator::Materialize)) => "NESTED_LOOP_MATERIALIZE",
        (_, Some(Operator::Memoize)) => "NESTED_LOOP_MEMOIZE",
        _ => "NESTED_LOOP_PLAIN",
    }
}

/// The tag, and the index that follows the table's name. Partitions are left to PostgreSQL.
fn scan_advice(scan: &Node) -> Option<(&'static str, String)> {
    if scan.level != Node::default().level || scan.table.as_ref()?.bounds.is_some() {
        return None;
    }
    let index = scan
        .index
        .as_ref()
        .map_or(String::new(), |it| format!(" {}", identifier(it)));
    let tag = match scan.operator {
        Operator::SeqScan => "SEQ_SCAN",
        Operator::IndexScan(_) => "INDEX_SCAN",
        Operator::IndexOnlyScan(_) => "INDEX_ONLY_SCAN",
        _ => "BITMAP_HEAP_SCAN",
    };
    Some((tag, index))
}
