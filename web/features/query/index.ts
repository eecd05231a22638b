import type { Feature } from "../../registry";
import { correlationFlip, workedExample } from "./examples";
import { HelpDialog } from "./Help";
import { PlanView } from "./Plan";
import { QueryView, SchemaView } from "./Query";
import { SettingsDrawer } from "./Settings";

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
