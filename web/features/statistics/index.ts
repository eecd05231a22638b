import type { Feature } from "../../registry";
import { countsPages } from "../../state/settings";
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
  ],
} satisfies Feature;
