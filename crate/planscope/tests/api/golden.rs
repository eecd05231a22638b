//! The optimizer's golden scripts show plans but cannot run them, so their rows are checked here.

use engine::Engine;
use views::Timeline;

use crate::support::{rows, shop};

#[test]
fn every_query_of_a_golden_script_gives_the_rows_of_its_plan_as_written() {
    let mut engine = Engine::default();
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../optimizer/tests/scripts");
    for entry in std::fs::read_dir(folder).unwrap() {
        let script = std::fs::read_to_string(entry.unwrap().path()).unwrap();
        for query in script.lines().filter_map(|line| line.strip_prefix("> ")) {
            let optimized = engine.optimize(&shop(query)).unwrap();
            let written = shop(query).with_setting("passes.disabled", "all");
            let written = engine.optimize(&written).unwrap();
            assert_eq!(rows(&optimized), rows(&written), "{query}");
        }
    }
}

#[test]
fn the_text_of_the_passes_gives_each_step_and_stars_the_new_lines() {
    let scenario = shop("SELECT * FROM items WHERE sku > 1 + 1");
    let run = Engine::default().optimize(&scenario).unwrap();
    let text = Timeline::of(&run).unwrap().passes_text().unwrap();
    let expected = "expression_rewriter
  applies: 1 + 1 becomes 2: it reads no column, so once is enough.
  | Project: items.order_id, items.sku, items.price
  *   Filter: items.sku > 2
  |     Scan items: order_id, sku, price
";
    assert!(text.contains(expected), "{text}");
}
