import type { Feature } from "../../registry";
import { CompareDialog } from "./CompareDialog";
import { DiagramDialog } from "./DiagramDialog";
import { MeasureDialog } from "./Measure";
import { PlanSpaceDialog, PlanSpaceView } from "./PlanSpace";
import { RaceDialog, RaceView } from "./Race";
import { RegretDialog } from "./RegretDialog";
import { RobustnessDialog } from "./Robustness";
import { SandboxDialog } from "./Sandbox";
import { SensitivityDialog } from "./SensitivityDialog";
import { SweepDialog } from "./SweepDialog";
import { Techniques } from "./Techniques";
import { WhatIf } from "./WhatIf";
import { WhyNotDialog, WhyNotView } from "./WhyNot";
import { WorkloadDialog } from "./WorkloadDialog";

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
    {
      id: "regret",
      title: "Belief against truth",
      hint: "the price of being wrong",
      place: "experiments",
      component: RegretDialog,
      order: 10,
    },
    {
      id: "sweep",
      title: "Sweep",
      hint: "cost curves and flip points of any number",
      place: "experiments",
      component: SweepDialog,
      order: 11,
    },
    {
      id: "diagram",
      title: "Plan diagram",
      hint: "the winning plan over two numbers",
      place: "experiments",
      component: DiagramDialog,
      order: 12,
    },
    {
      id: "sensitivity",
      title: "Sensitivity",
      hint: "which statistic the plan hangs on",
      place: "experiments",
      component: SensitivityDialog,
      order: 13,
    },
    {
      id: "workload",
      title: "Workload",
      hint: "errors and regret of estimators and algorithms",
      place: "experiments",
      component: WorkloadDialog,
      order: 14,
    },
    {
      id: "sandbox",
      title: "Graph sandbox",
      hint: "Draw a query graph, or type in an exercise",
      component: SandboxDialog,
      place: "experiments",
      order: 20,
    },
    {
      id: "race",
      title: "Race",
      hint: "Every algorithm on this query",
      component: RaceDialog,
      place: "experiments",
      order: 20,
    },
    {
      id: "why-not",
      title: "Why not my plan?",
      hint: "Cost a join tree of your own",
      component: WhyNotDialog,
      place: "experiments",
      order: 20,
    },
    {
      id: "plan-space",
      title: "Plan space",
      hint: "What all the other plans cost",
      component: PlanSpaceDialog,
      place: "experiments",
      order: 20,
    },
    {
      id: "robustness",
      title: "Robustness",
      hint: "Random join orders, with and without transfer",
      place: "experiments",
      order: 71,
      component: RobustnessDialog,
    },
    {
      id: "measure",
      title: "Run a workload",
      hint: "Many queries under two configurations",
      place: "experiments",
      order: 72,
      component: MeasureDialog,
    },
  ],
} satisfies Feature;
