import type { Feature } from "../../registry";
import { costsAsPostgres, countsPages } from "../../state/settings";
import { Costs } from "./Costs";
import { EditsBadge } from "./Edits";
import { Statistics } from "./Statistics";
import { Storage } from "./Storage";
import { Why } from "./Why";

export default {
  views: [
    {
      id: "statistics",
      title: "Statistics",
      component: Statistics,
      badge: EditsBadge,
      pane: true,
      order: 30,
    },
    { id: "why", title: "Why", component: Why, slots: { explore: "below" }, order: 25 },
    {
      id: "storage",
      title: "Pages",
      component: Storage,
      pane: true,
      order: 31,
      when: countsPages,
    },
    { id: "costs", title: "Costs", component: Costs, pane: true, order: 31, when: costsAsPostgres },
  ],
} satisfies Feature;
