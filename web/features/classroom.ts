import { systemR } from "../examples/system-r";
import type { Feature } from "../registry";
import type { Session } from "../state/session";
import { Formula, Passes } from "../views/classroom/Passes";
import { Storage } from "../views/classroom/Storage";
import { Resolved } from "../views/lab/shared";

const countsPages = (session: Session) => session.service(Resolved).value("cost.model") === "page-io";

export default {
  views: [
    {
      id: "formula",
      title: "Formula",
      component: Formula,
      slots: { search: "aside" },
      order: 15,
      when: countsPages,
    },
    {
      id: "system-r",
      title: "Passes",
      component: Passes,
      slots: { search: "side" },
      order: 5,
      when: countsPages,
    },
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
  examples: [
    {
      id: "system-r",
      group: "Start here",
      title: systemR.title ?? "",
      hint: "Access paths, page costs and interesting orders",
      order: 5,
      load: () => ({ scenario: systemR }),
    },
  ],
} satisfies Feature;
