//! The plan diagram: which plan wins at each point of a grid over two numbers.

use std::fmt;

use engine::beliefs::Target;
use optimizer::decisions::Decisions;

use crate::axis::checked_steps;
use crate::plans::{cost_with_groupings, costs, counts_groupings, named, position_in};
use crate::prelude::*;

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
#[serde(rename_all = "camelCase")]
pub struct Diagram {
    pub x: Axis,
    pub y: Axis,
    pub xs: Vec<f64>,
    pub ys: Vec<f64>,
    /// The first is the present plan.
    pub plans: Vec<NamedPlan>,
    /// The plan that each cell picks.
    pub cells: Vec<usize>,
    pub costs: Vec<f64>,
    /// Whether the costs are of the groupings as well as the joins, as they are if a plan groups early.
    pub counts_groupings: bool,
    /// What keeping the present plan would cost if the cell were the truth, over the cell's own cost.
    pub regrets: Vec<f64>,
    /// The fraction of cells that have been planned. The others repeat a neighbour.
    pub done: f64,
}

/// It draws ever finer pictures, each with half the stride between planned cells, and a row in each slice.
pub struct DiagramExperiment {
    planner: Planner,
    diagram: Diagram,
    plans: Vec<Decisions>,
    /// By cell. They take the place of the diagram's costs if any plan turns out to group early.
    costs_with_groupings: Vec<f64>,
    /// 0 once the finest picture is drawn.
    stride: usize,
    row: usize,
}

impl Experiment for DiagramExperiment {
    const NAME: &str = "diagram";
    const DESCRIPTION: &str = "Map the winning plan over two numbers";
    const OPTIONS: &[CommandOption] = &[
        CommandOption::new("x", Takes::Axis, "The number across, as for sweep"),
        CommandOption::new("y", Takes::Axis, "The number upward"),
        CommandOption::new("size", Takes::Count, "Cells along each side").or("40"),
    ];

    type Request = DiagramRequest;
    type Report = Diagram;

    fn start(run: &Run, request: DiagramRequest) -> Result<Self> {
        let size = checked_steps("a diagram's size", request.size.unwrap_or(100), 500)?;
        let x = Axis::new(run, &request.x, Target::Belief)?;
        let y = Axis::new(run, &request.y, Target::Belief)?;
        if x.parameter == y.parameter {
            return Err(Error::input("a diagram needs two different numbers"));
        }
        let planner = Planner::new(run, Target::Belief, &[&x.parameter, &y.parameter])?;
        let fractions = (0..size).map(|step| step as f64 / (size - 1) as f64);
        let diagram = Diagram {
            xs: fractions.clone().map(|fraction| x.at(fraction)).collect(),
            ys: fractions.map(|fraction| y.at(fraction)).collect(),
            x,
            y,
            plans: Vec::new(),
            cells: vec![0; size * size],
            costs: vec![0.0; size * size],
            counts_groupings: false,
            regrets: vec![0.0; size * size],
            done: 0.0,
        };
        Ok(DiagramExperiment {
            plans: vec![planner.present()],
            costs_with_groupings: diagram.costs.clone(),
            planner,
            diagram,
            stride: 1 << (size / COARSEST).max(1).ilog2(),
            row: 0,
        })
    }

    fn advance(&mut self) -> Result<Progress> {
        let (size, stride) = (self.diagram.xs.len(), self.stride);
        if stride == 0 {
            return Ok(Progress::DONE);
        }
        let is_first_picture = self.diagram.done == 0.0;
        for column in (0..size).step_by(stride) {
            let is_on_coarser_grid = (self.row | column).is_multiple_of(2 * stride);
            if is_first_picture || !is_on_coarser_grid {
                self.plan_cell(column)?;
            }
        }
        self.row += stride;
        if self.row >= size {
            self.diagram.done = size.div_ceil(stride).pow(2) as f64 / size.pow(2) as f64;
            (self.stride, self.row) = (stride / 2, 0);
        }
        if self.stride == 0 {
            return Ok(Progress::DONE);
        }
        Ok(Progress {
            phase: Phase::Planning,
            fraction: self.diagram.done,
        })
    }

    fn report(&self) -> Diagram {
        let mut diagram = Diagram {
            plans: named(&self.plans),
            counts_groupings: counts_groupings(&self.plans),
            ..self.diagram.clone()
        };
        if diagram.counts_groupings {
            diagram.costs.clone_from(&self.costs_with_groupings);
        }
        diagram
    }
}

impl DiagramExperiment {
    /// Plans a cell of the present row, and fills the square that it stands for in this picture.
    fn plan_cell(&mut self, column: usize) -> Result<()> {
        let (diagram, row) = (&mut self.diagram, self.row);
        let situation = self.planner.with(&[
            (&diagram.x.parameter, diagram.xs[column]),
            (&diagram.y.parameter, diagram.ys[row]),
        ])?;
        let winner = situation.priced_winner()?;
        let cost = costs(std::slice::from_ref(&winner))[0];
        let with_groupings = cost_with_groupings(&winner);
        let regret = situation.regret(&self.plans[0], &winner)?;
        let plan = position_in(&mut self.plans, winner);
        let size = diagram.xs.len();
        for row in row..size.min(row + self.stride) {
            let cells = row * size + column..row * size + size.min(column + self.stride);
            diagram.cells[cells.clone()].fill(plan);
            diagram.costs[cells.clone()].fill(cost);
            self.costs_with_groupings[cells.clone()].fill(with_groupings);
            diagram.regrets[cells].fill(regret);
        }
        Ok(())
    }
}

impl Tabular for Diagram {
    fn sheet(&self) -> Sheet {
        let (x, y) = (&self.x.knob.parameter, &self.y.knob.parameter);
        let mut sheet = Sheet::new(&[x, y, "plan", "cost", "regret"]);
        for (cell, &plan) in self.cells.iter().enumerate() {
            let (x, y) = (self.xs[cell % self.xs.len()], self.ys[cell / self.xs.len()]);
            let (cost, regret) = (self.costs[cell], self.regrets[cell]);
            let row = row![x, y, self.plans[plan].tree, cost, regret];
            sheet.rows.push(row);
        }
        sheet
    }

    fn text(&self) -> String {
        self.to_string()
    }
}

/// A picture with a letter for each plan, and y running upward.
impl fmt::Display for Diagram {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let letter = |plan: usize| ('A'..='Z').chain('a'..='z').nth(plan).unwrap_or('*');
        let span = |axis: &Axis| {
            let [from, to] = [axis.from, axis.to].map(number);
            format!("{}, {from} to {to}", axis.knob.parameter)
        };
        writeln!(f, "↑ {}", span(&self.y))?;
        for row in self.cells.chunks(self.xs.len()).rev() {
            writeln!(f, "{}", row.iter().copied().map(letter).collect::<String>())?;
        }
        writeln!(f, "→ {}\n", span(&self.x))?;
        for (index, plan) in self.plans.iter().enumerate() {
            let cells = self.cells.iter().filter(|&&cell| cell == index).count();
            let share = cells as f64 / self.cells.len() as f64;
            writeln!(
                f,
                "{} {:5.1}%  {}",
                letter(index),
                100.0 * share,
                plan.description
            )?;
        }
        Ok(())
    }
}
