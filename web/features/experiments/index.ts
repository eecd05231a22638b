import type { Feature, View } from "../../registry";
import { CompareView } from "./compare/Compare";
import { WhyNotIndexView } from "./indexes/WhyNotIndex";
import { PlanSpaceView } from "./join-order/PlanSpace";
import { RaceView } from "./join-order/Race";
import { WhyNotView } from "./join-order/WhyNot";
import { SandboxView } from "./sandbox/Sandbox";
import { DiagramView } from "./what-if/Diagram";
import { LivePlan } from "./what-if/LivePlan";
import { RegretView } from "./what-if/Regret";
import { SensitivityView } from "./what-if/Sensitivity";
import { SweepView } from "./what-if/Sweep";
import { TwoPlansView } from "./what-if/TwoPlans";
import { RobustnessView } from "./work/Robustness";
import { TechniquesView } from "./work/Techniques";
import { MeasureView } from "./workload/Measure";
import { WorkloadView } from "./workload/Workload";

function experiment(
  order: number,
  id: string,
  title: string,
  hint: string,
  component: View["component"],
): View {
  return { order, id, title, hint, component, slots: { "what-if": "main" } };
}

export default {
  views: [
    {
      ...experiment(1, "correlation", "Two plans", "Move one number, and watch the plan flip", TwoPlansView),
      alone: true,
    },
    experiment(2, "sweep", "Sweep", "Cost curves and flip points of any number", SweepView),
    experiment(3, "diagram", "Plan diagram", "The winning plan over two numbers", DiagramView),
    experiment(4, "sensitivity", "Sensitivity", "Which statistic the plan hangs on", SensitivityView),
    experiment(5, "regret", "Belief against truth", "The price of being wrong", RegretView),
    { id: "live-plan", title: "The plan now", component: LivePlan, slots: { "what-if": "side" } },

    {
      ...experiment(10, "compare", "Compare", "Two profiles or scenarios, side by side", CompareView),
      alone: true,
    },
    experiment(11, "why-not", "Why not my plan?", "Cost a join tree of your own", WhyNotView),
    experiment(
      11,
      "why-not-index",
      "Why not my index?",
      "Why PostgreSQL uses each index or does not",
      WhyNotIndexView,
    ),
    experiment(12, "race", "Race", "Every algorithm on this query", RaceView),
    experiment(13, "plan-space", "Plan space", "What all the other plans cost", PlanSpaceView),
    experiment(
      20,
      "robustness",
      "Robustness",
      "Random join orders, with and without transfer",
      RobustnessView,
    ),
    {
      ...experiment(
        21,
        "techniques",
        "Techniques",
        "The work that each filter and index saves",
        TechniquesView,
      ),
      slots: { "what-if": "main", run: "below" },
    },
    experiment(
      22,
      "workload",
      "Workload",
      "Wrong estimates and their price, over many queries",
      WorkloadView,
    ),
    experiment(23, "measure", "Measure", "Many queries, before and after a change of settings", MeasureView),
    {
      ...experiment(
        30,
        "sandbox",
        "Graph sandbox",
        "Draw a query graph, or type in an exercise",
        SandboxView,
      ),
      alone: true,
    },
  ],
} satisfies Feature;
