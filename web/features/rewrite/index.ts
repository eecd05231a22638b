import type { Feature } from "../../registry";
import type { Slot } from "../../state/layout";
import { ChangesView } from "./Changes";
import { DependenciesView } from "./Dependencies";
import { PassListView } from "./PassList";
import { RulesView } from "./Rules";
import { WorkView } from "./Work";

const whereverPassesRun = (slot: Slot) => ({ bind: slot, rewrite: slot, finish: slot });

/** The rest are in the Rules view. */
const SHOWN = [
  ["filter_pushdown", "transitive_filter", true, "A filter crosses a join"],
  ["filter_pushdown", "outer_to_inner", false, "A filter must stay above a LEFT JOIN"],
  ["filter_pushdown", "mark_to_anti", true, "NOT IN and its NULLs"],
  ["partial_aggregate_pushdown", "final_grouping", true, "Keys let a grouping go first"],
] as const;

export default {
  views: [
    { id: "passes", title: "Passes", component: PassListView, slots: whereverPassesRun("side"), order: 10 },
    { id: "rules", title: "Rules", component: RulesView, slots: whereverPassesRun("side"), order: 60 },
    { id: "changes", title: "Changes", component: ChangesView, slots: whereverPassesRun("below"), order: 10 },
    { id: "pass-work", title: "Work", component: WorkView, slots: whereverPassesRun("below"), order: 20 },
    { id: "dependencies", title: "Dependencies", component: DependenciesView },
  ],
  examples: SHOWN.map(([pass, rule, fires, title]) => ({
    id: rule.replaceAll("_", "-"),
    group: "Rewrites",
    title,
    load: (session) => session.engine.ruleExample(pass, rule, fires),
  })),
} satisfies Feature;
