//! An enumerator: it starts with the smallest relation, and goes on with the smallest that it can join.

use planscope::extend::{Enumerator, Flow, Hypergraph, Memo, RelSet};

use crate::{assert_close, captions, chain};

struct SmallestFirst;

impl Enumerator for SmallestFirst {
    fn name(&self) -> &'static str {
        "smallest-first"
    }

    fn title(&self) -> &'static str {
        "Smallest first"
    }

    fn description(&self) -> &'static str {
        "adds the relations by their own sizes, whatever their joins give."
    }

    fn enumerate(&self, graph: &Hypergraph, memo: &mut Memo) -> Flow {
        let mut waiting: Vec<RelSet> = graph.all().iter().map(RelSet::single).collect();
        waiting.sort_by(|&a, &b| memo.rows(a).total_cmp(&memo.rows(b)));
        let mut joined = waiting.remove(0);
        while let Some(at) = waiting
            .iter()
            .position(|&next| memo.try_extend(joined, next))
        {
            joined |= waiting.remove(at);
        }
        Flow::Continue(())
    }
}

#[test]
fn it_finds_its_order_and_is_stepped() {
    let exact = chain();
    let mut settings = exact.settings().clone();
    settings.search.algorithm = &SmallestFirst;
    let run = exact.with_settings(settings).unwrap();

    let explanation = run.explain();
    assert_close(explanation.cost, 20.0 + 0.02);
    assert_eq!(explanation.search.to_string(), "Smallest first, 2 pairs");
    assert!(captions(&run).contains("Smallest first adds the relations by their own sizes"));
}
