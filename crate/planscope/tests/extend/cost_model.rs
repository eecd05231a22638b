//! A cost model: every join is a nested loop, and costs the pairs of rows that it compares.

use std::rc::Rc;

use planscope::extend::{Bill, CostModel, Coster, Join, Path, Subject};

use crate::{assert_close, captions, chain};

struct Comparisons;

impl CostModel for Comparisons {
    fn name(&self) -> &'static str {
        "comparisons"
    }

    fn coster(&self, _: &Subject) -> Rc<dyn Coster> {
        Rc::new(Comparisons)
    }
}

impl Coster for Comparisons {
    fn price_join(&self, join: &Join, _: &Path, inputs: [&Path; 2], bill: &mut Bill) {
        bill.add("to compare", join.outer.rows, join.inner.rows);
        bill.add_inputs(inputs);
    }

    fn chooses_sides(&self) -> bool {
        false
    }
}

#[test]
fn it_changes_the_order_and_explains_its_costs() {
    let under_cout = chain();
    assert_close(under_cout.explain().cost, 1.0 + 0.02);

    let mut settings = under_cout.settings().clone();
    settings.search.cost_model = &Comparisons;
    let run = under_cout.with_settings(settings).unwrap();
    assert_close(run.explain().cost, 1000.0 * 2.0 + 1000.0 * 20.0);
    assert!(captions(&run).contains("Joining B with C costs 2,000."));
    let last = run.steps().unwrap().count() - 1;
    let plan = run.set_plan_at(last, &["B".into(), "C".into()]).unwrap();
    assert_eq!(
        plan.unwrap().arithmetic.unwrap().to_string(),
        "0 + 0 for the inputs + 1,000 × 2 to compare = 2,000"
    );
}
