import type { Scenario } from "../../generated";
import type { Example, Feature } from "../../registry";
import { correlationFlip, workedExample } from "./examples";
import { HelpDialog } from "./Help";
import { PlanView } from "./Plan";
import { QueryView } from "./QueryView";
import { SchemaView } from "./SchemaView";
import { Settings } from "./Settings";

const example = (id: string, scenario: Scenario): Example => ({
  id,
  group: "Start here",
  title: scenario.title ?? id,
  order: 0,
  load: () => ({ scenario }),
});

const blank: Example = {
  ...example("blank", { version: 1, title: "A blank scenario" }),
  hint: "Write your own tables and query",
  order: -1,
  load: () => ({ scenario: { version: 1 }, place: "explore", pane: "query" }),
};

export default {
  views: [
    {
      id: "query",
      title: "Query",
      component: QueryView,
      pane: true,
      order: 10,
    },
    {
      id: "schema",
      title: "Schema",
      component: SchemaView,
      pane: true,
      order: 40,
    },
    { id: "settings", title: "Settings", component: Settings, pane: true, order: 41 },
    {
      id: "plan",
      title: "Plan",
      component: PlanView,
      slots: { bind: "main", rewrite: "main", finish: "main", run: "main" },
      order: 30,
    },
  ],
  tools: [{ id: "help", title: "Help", place: "none", component: HelpDialog }],
  examples: [blank, example("shop", correlationFlip), example("worked-example", workedExample)],
} satisfies Feature;
