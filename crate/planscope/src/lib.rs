//! A SQL optimizer that you can pause.
//!
//! A [`Scenario`] is the whole input: tables, statistics, a query and settings. [`optimize`] plans it. The [`Run`]
//! that comes back gives the plan, each step that led to it, its result, and the experiments that can be made on it.
//!
//! ```
//! let schema = "CREATE TABLE t (x INTEGER); INSERT INTO t VALUES (1), (1), (2);";
//! let scenario = planscope::Scenario::new(schema, "SELECT * FROM t a, t b WHERE a.x = b.x");
//! let run = planscope::optimize(&scenario.with_profile("textbook"))?;
//!
//! println!("{}", run.explain());
//! for step in run.steps()? {
//!     println!("{}", step?.caption);
//! }
//!
//! // The textbook expects 3 × 3 rows over 2 distinct values. There are 2 × 2 + 1.
//! assert_eq!(run.explain().plan.rows, 4.5);
//! assert_eq!(run.execute()?.rows.table.rows(), 5);
//! # Ok::<(), planscope::Error>(())
//! ```
//!
//! Keep an [`Engine`] to plan many scenarios on one database.

#![warn(missing_docs)]

pub mod experiment;
pub mod lab;
mod run;

pub use engine::{AliasTree, ExplainedOperator, Explanation, Scenario};
pub use optimizer::Settings;
pub use plan::{Error, ErrorKind, Result, Statistics, Value};

pub use self::run::Run;

/// What a scenario tells the optimizer, and why an estimate is what it is.
pub mod beliefs {
    pub use engine::beliefs::{
        CardinalityEdit, ColumnEdit, CommonEdit, CorrelationEdit, Edit, ExtendedEdit, FilterEdit,
        IndexEdit, Literal, StatisticsEdits, TableEdit, Target,
    };
    pub use plan::NodeId;
    pub use views::statistics::{Reason, Why};
}

/// Cardinality estimation. Implement [`Estimator`](estimate::Estimator), put it in [`Settings`], and plan with
/// [`Run::with_settings`].
pub mod estimate {
    pub use optimizer::estimate::*;
    pub use plan::{Comparison, Expr, Plan, Table, Value};
    pub use search::RelSet;
}

/// A plan's result.
pub mod execution {
    pub use engine::execution::{Executed, ResultColumn, ResultRows};
}

/// The forms in which other tools read a plan.
pub mod export {
    pub use engine::export::ExportFormat;
}

/// The traits behind the optimizer's parts. Put your own implementation into [`Settings`], and plan with
/// [`Run::with_settings`].
pub mod extend {
    pub use ::search::{
        Bill, Cost, Coster, Coverage, Enumerator, Flow, Hypergraph, Input, Join, Memo, Note, Path,
        Receiver, RelSet, Sides,
    };
    pub use optimizer::cost::{CostModel, Methods, Operation, Subject};
    pub use optimizer::estimate::Estimator;
    pub use plan::JoinMethod;
}

/// The join search as of a step.
pub mod search {
    pub use views::search::{
        DphypView, GraphView, IkkbzView, Lattice, MemoEntry, MemoListing, MemoOrder, MemoTable,
        MemoWindow, PairFilter, PairWindow, PlanStanding, SearchStep, SearchSummary, SearchView,
        SetPlan,
    };
}

/// The steps of a run.
pub mod view {
    pub use views::timeline::{PlanStep, StepEvent, StepView};
}

/// Plans one scenario.
pub fn optimize(scenario: &Scenario) -> Result<Run> {
    Engine::default().optimize(scenario)
}

/// Plans scenarios. It keeps the databases of recent ones, so that a schema's script runs only once.
#[derive(Default)]
pub struct Engine(engine::Engine);

impl Engine {
    /// Plans a scenario.
    pub fn optimize(&mut self, scenario: &Scenario) -> Result<Run> {
        self.0.optimize(scenario).map(Run::new)
    }

    /// The scenario with some numbers changed, such as `rows(users)`. An impossible value is refused.
    pub fn edited(&mut self, scenario: &Scenario, edits: &[beliefs::Edit]) -> Result<Scenario> {
        self.0.edited(scenario, edits)
    }
}
