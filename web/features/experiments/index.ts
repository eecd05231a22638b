import type { Feature, Tool } from "../../registry";
import { CompareDialog } from "./CompareDialog";
import { DiagramDialog } from "./DiagramDialog";
import { PlanSpaceView } from "./PlanSpace";
import { RaceView } from "./Race";
import { RegretDialog } from "./RegretDialog";
import { RobustnessDialog } from "./Robustness";
import { SandboxDialog } from "./Sandbox";
import { SensitivityDialog } from "./SensitivityDialog";
import { SweepDialog } from "./SweepDialog";
import { Techniques } from "./Techniques";
import { WhatIf } from "./WhatIf";
import { WhyNotView } from "./WhyNot";
import { MeasureDialog, WorkloadDialog } from "./WorkloadDialog";

/** An item of the Experiments menu. */
function item(order: number, id: string, title: string, hint: string, component: Tool["component"]): Tool {
  return { order, id, title, hint, component, place: "experiments" };
}

export default {
  views: [
    {
      id: "correlation",
      title: "What if",
      component: WhatIf,
      slots: { all: "sidebar" },
      group: "what-if",
      order: 20,
    },
    { id: "techniques", title: "Techniques", component: Techniques, slots: { run: "below" }, order: 30 },
    { id: "race", title: "Race", component: RaceView, slots: {} },
    { id: "why-not", title: "Why not my plan?", component: WhyNotView, slots: {} },
    { id: "plan-space", title: "Plan space", component: PlanSpaceView, slots: {} },
  ],
  tools: [
    { id: "compare", title: "Compare", place: "header", component: CompareDialog, order: 30 },
    { id: "measure", title: "Workload", place: "none", component: MeasureDialog },
    item(10, "regret", "Belief against truth", "the price of being wrong", RegretDialog),
    item(11, "sweep", "Sweep", "cost curves and flip points of any number", SweepDialog),
    item(12, "diagram", "Plan diagram", "the winning plan over two numbers", DiagramDialog),
    item(13, "sensitivity", "Sensitivity", "which statistic the plan hangs on", SensitivityDialog),
    item(14, "workload", "Workload", "errors, regret and work over many queries", WorkloadDialog),
    item(20, "sandbox", "Graph sandbox", "Draw a query graph, or type in an exercise", SandboxDialog),
    item(20, "race", "Race", "Every algorithm on this query", RaceView),
    item(20, "why-not", "Why not my plan?", "Cost a join tree of your own", WhyNotView),
    item(20, "plan-space", "Plan space", "What all the other plans cost", PlanSpaceView),
    item(71, "robustness", "Robustness", "Random join orders, with and without transfer", RobustnessDialog),
  ],
} satisfies Feature;
