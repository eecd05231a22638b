import type { Feature } from "../../registry";
import { costsAsPostgres } from "../../state/settings";
import { ExplainView, TermsView } from "./Explain";
import { postgresExample } from "./example";

export default {
  views: [
    {
      id: "explain",
      title: "EXPLAIN",
      component: ExplainView,
      slots: { finish: "main" },
      order: 25,
      when: costsAsPostgres,
    },
    {
      id: "terms",
      title: "Cost",
      component: TermsView,
      slots: { finish: "side" },
      order: 1,
      when: costsAsPostgres,
    },
  ],
  examples: [
    {
      id: "postgres",
      group: "Start here",
      title: postgresExample.title ?? "",
      hint: "Its plan, its costs, and why it ignores an index",
      order: 6,
      load: () => ({ scenario: postgresExample, position: { stage: "finish" } }),
    },
  ],
} satisfies Feature;
