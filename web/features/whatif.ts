import type { Feature } from "../registry";
import type { Session } from "../state/session";
import { CompareDialog } from "../whatif/CompareDialog";
import { DiagramDialog } from "../whatif/DiagramDialog";
import { Editor } from "../whatif/editor";
import { RegretDialog } from "../whatif/RegretDialog";
import { SensitivityDialog } from "../whatif/SensitivityDialog";
import { Statistics } from "../whatif/Statistics";
import { SweepDialog } from "../whatif/SweepDialog";
import { WhatIf } from "../whatif/WhatIf";
import { Why } from "../whatif/Why";
import { WorkloadDialog } from "../whatif/WorkloadDialog";

const hasSubject = ({ stage, selection, views }: Session) =>
  stage.value === "fork" || stage.value === "search" || !!selection.value || !!views.value;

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
    {
      id: "statistics",
      title: "Statistics",
      component: Statistics,
      slots: { all: "sidebar" },
      group: "statistics",
      order: 30,
    },
    { id: "why", title: "Why", component: Why, slots: { all: "aside" }, order: 20, when: hasSubject },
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
  ],
  // Edits are listed against the scenario as it was opened, so that is noted at once.
  start: (session) => void session.service(Editor),
} satisfies Feature;
