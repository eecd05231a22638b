//! The plan diagram: which plan wins at each point of a grid over two numbers.

use plan::caption::number;
use plan::{Error, Result};
use serde::{Deserialize, Serialize};
use serde_json::json;
use ts_rs::TS;

use super::axis::steps;
use super::lab::Lab;
use super::{Axis, AxisRequest, Rival, Sheet, Tabular, cost_ratio};
use engine::Run;
use engine::beliefs::Target;

/// The first picture has about this many cells along each side.
const COARSEST: usize = 6;

#[derive(Clone, Debug, Default, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct DiagramRequest {
    pub x: AxisRequest,
    pub y: AxisRequest,
    /// Cells along each side.
    pub size: Option<u32>,
}

/// Cells run along x first, from the least values up.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Diagram {
    pub x: Axis,
    pub y: Axis,
    pub xs: Vec<f64>,
    pub ys: Vec<f64>,
    /// The first is the present plan.
    pub plans: Vec<Rival>,
    /// The plan that each cell picks.
    pub cells: Vec<usize>,
    pub costs: Vec<f64>,
    /// What keeping the present plan would cost if the cell were the truth, over the cell's own cost.
    pub regrets: Vec<f64>,
    /// The fraction of cells that have been planned. The others repeat a neighbour.
    pub done: f64,
}

/// Works from coarse to fine, and shows `progress` each picture but the last.
pub fn diagram(
    run: &Run,
    request: &DiagramRequest,
    progress: &mut dyn FnMut(&Diagram),
) -> Result<Diagram> {
    let (lab, size) = (
        Lab::new(run)?,
        steps("a diagram's size", request.size, 100, 500)?,
    );
    let (x, y) = (
        Axis::new(run, &request.x, Target::Belief)?,
        Axis::new(run, &request.y, Target::Belief)?,
    );
    if x.parameter == y.parameter {
        return Err(Error::input("a diagram needs two different numbers"));
    }
    let values = |axis: &Axis| {
        (0..size)
            .map(|step| axis.at(step as f64 / (size - 1) as f64))
            .collect()
    };
    let (xs, ys, blank) = (values(&x), values(&y), vec![0.0; size * size]);
    let mut diagram = Diagram {
        x,
        y,
        xs,
        ys,
        plans: Vec::new(),
        cells: vec![0; size * size],
        costs: blank.clone(),
        regrets: blank,
        done: 0.0,
    };
    let (mover, mut plans) = (lab.mover(Target::Belief)?, vec![lab.chosen().clone()]);
    let coarsest = (size / COARSEST).max(1).ilog2();
    let mut planned = 0;
    for level in (0..=coarsest).rev() {
        let stride = 1 << level;
        let corners = (0..size)
            .step_by(stride)
            .flat_map(|row| (0..size).step_by(stride).map(move |column| (row, column)));
        for (row, column) in
            corners.filter(|(row, column)| level == coarsest || (row | column) & stride != 0)
        {
            let world = mover.world(&[
                (&diagram.x.parameter, diagram.xs[column]),
                (&diagram.y.parameter, diagram.ys[row]),
            ])?;
            let tree = world.choose();
            let (cost, plan) = (tree.cost, lab.number(&mut plans, tree));
            let regret = if plan == 0 {
                1.0
            } else {
                cost_ratio(world.cost(&plans[0]), cost)
            };
            for row in row..size.min(row + stride) {
                let block = row * size + column..row * size + size.min(column + stride);
                diagram.cells[block.clone()].fill(plan);
                diagram.costs[block.clone()].fill(cost);
                diagram.regrets[block].fill(regret);
            }
            planned += 1;
        }
        (diagram.plans, diagram.done) = (
            lab.rivals(&plans),
            f64::from(planned) / (size * size) as f64,
        );
        if level > 0 {
            progress(&diagram);
        }
    }
    Ok(diagram)
}

impl Tabular for Diagram {
    fn sheet(&self) -> Sheet {
        let row = |cell: usize| {
            let (x, y, plan) = (
                self.xs[cell % self.xs.len()],
                self.ys[cell / self.xs.len()],
                &self.plans[self.cells[cell]],
            );
            vec![
                json!(x),
                json!(y),
                json!(plan.tree),
                json!(self.costs[cell]),
                json!(self.regrets[cell]),
            ]
        };
        let header = [
            &*self.x.knob.parameter,
            &*self.y.knob.parameter,
            "plan",
            "cost",
            "regret",
        ];
        Sheet::new(&header, (0..self.cells.len()).map(row))
    }
}

/// A picture with a letter for each plan, and y running upward.
impl std::fmt::Display for Diagram {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let letter = |plan: usize| ('A'..='Z').chain('a'..='z').nth(plan).unwrap_or('*');
        let span = |axis: &Axis| {
            format!(
                "{}, {} to {}",
                axis.knob.parameter,
                number(axis.from),
                number(axis.to)
            )
        };
        writeln!(f, "↑ {}", span(&self.y))?;
        for row in self.cells.chunks(self.xs.len()).rev() {
            writeln!(f, "{}", row.iter().copied().map(letter).collect::<String>())?;
        }
        writeln!(f, "→ {}\n", span(&self.x))?;
        self.plans.iter().enumerate().try_for_each(|(index, plan)| {
            let share = self.cells.iter().filter(|&&cell| cell == index).count() as f64
                / self.cells.len() as f64;
            writeln!(f, "{} {:5.1}%  {}", letter(index), 100.0 * share, plan.tree)
        })
    }
}
