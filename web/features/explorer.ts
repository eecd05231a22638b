import { correlationFlip, workedExample } from "../examples/shop";
import type { Feature } from "../registry";
import { HelpDialog } from "../views/Help";
import { PlanView } from "../views/PlanTree";
import { QueryView, SchemaView } from "../views/Query";
import { SettingsDrawer } from "../views/Settings";

export default {
  views: [
    {
      id: "query",
      title: "Query",
      component: QueryView,
      slots: { all: "sidebar" },
      group: "query",
      order: 10,
    },
    {
      id: "schema",
      title: "Schema",
      component: SchemaView,
      slots: { all: "sidebar" },
      group: "query",
      order: 11,
    },
    {
      id: "plan",
      title: "Plan",
      component: PlanView,
      slots: { bind: "side", rewrite: "side", finish: "side", run: "side" },
      order: 30,
    },
  ],
  tools: [
    { id: "settings", title: "Settings", place: "none", component: SettingsDrawer },
    { id: "help", title: "Help", place: "none", component: HelpDialog },
  ],
  examples: Object.entries({ shop: correlationFlip, "worked-example": workedExample }).map(
    ([id, scenario]) => ({
      id,
      group: "Start here",
      title: scenario.title ?? id,
      order: 0,
      load: () => ({ scenario }),
    }),
  ),
} satisfies Feature;
