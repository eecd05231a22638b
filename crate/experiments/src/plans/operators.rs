//! EXPLAIN's operators, in the words in which plans are compared.

use plan::Name;
use plan::caption::count;
use plan::physical::{Direction, Node, Operator};
use search::JoinTree;

use super::tree::{FULL_SCAN, list};

/// How a scan reads its table, such as `index orders_pkey alone`. A subquery has only one way.
pub fn access(scan: &Node) -> Option<String> {
    if scan.level != Node::default().level || scan.operator == Operator::SubqueryScan {
        return None;
    }
    // Partitions are most often read alike, so the first speaks for all.
    let mut first = scan;
    while first.table.is_none() {
        first = first.children.first()?;
    }
    let indexes: Vec<Name> = first.indexes().into_iter().cloned().collect();
    let mut words = match first.operator {
        Operator::BitmapHeapScan => format!("bitmap of {}", list(&indexes)),
        Operator::IndexScan(_) => format!("index {}", list(&indexes)),
        Operator::IndexOnlyScan(_) => format!("index {} alone", list(&indexes)),
        _ => FULL_SCAN.into(),
    };
    if first.operator.direction() == Some(Direction::Backward) {
        words += " backward";
    }
    if scan.is_parallel {
        words += " in parallel";
    }
    Some(words)
}

/// The operators over a scan or a join that another plan might do without, the lowest first.
pub fn above(tree: &JoinTree) -> Vec<String> {
    let inputs = tree.paths();
    let steps = tree.above.iter().zip(inputs);
    let steps = steps.filter(|(step, _)| !step.operator.is_routine());
    steps
        .map(|(step, input)| match step.operator {
            Operator::Gather | Operator::GatherMerge => {
                let workers = count(usize::from(input.workers), "worker", "workers");
                format!("{} of {workers}", step.name())
            }
            _ => step.name(),
        })
        .collect()
}
