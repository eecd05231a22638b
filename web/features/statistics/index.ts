import type { Feature } from "../../registry";
import type { Session } from "../../state/session";
import { countsPages } from "../../state/settings";
import { Editor } from "./editor";
import { Statistics } from "./Statistics";
import { Storage } from "./Storage";
import { Why } from "./Why";

const hasSubject = ({ stage, selection, views }: Session) =>
  stage.value === "fork" || stage.value === "search" || !!selection.value || !!views.value;

export default {
  views: [
    {
      id: "statistics",
      title: "Statistics",
      component: Statistics,
      slots: { all: "sidebar" },
      group: "statistics",
      order: 30,
    },
    { id: "why", title: "Why", component: Why, slots: { all: "aside" }, order: 20, when: hasSubject },
    {
      id: "storage",
      title: "Pages",
      component: Storage,
      slots: { all: "sidebar" },
      group: "statistics",
      order: 31,
      when: countsPages,
    },
  ],
  // Edits are listed against the scenario as it was opened, so that is noted at once.
  start: (session) => void session.service(Editor),
} satisfies Feature;
