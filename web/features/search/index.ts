import type { Feature } from "../../registry";
import type { Session } from "../../state/session";
import { choosesMethods, ResolvedSettings } from "../../state/settings";
import { BestPlan } from "./BestPlan";
import { CallStack, InsideDphyp } from "./Dphyp";
import { ForkTree, Relations } from "./Fork";
import { Ikkbz } from "./Ikkbz";
import { Inspection } from "./inspection";
import { Lattice } from "./Lattice";
import { Memo } from "./Memo";
import { Pairs } from "./Pairs";
import { QueryGraph } from "./QueryGraph";
import { Formula, Passes } from "./SystemR";
import { systemR } from "./system-r-example";

const searchesBy =
  (...algorithms: string[]) =>
  (session: Session) =>
    algorithms.includes(String(session.service(ResolvedSettings).value("search.algorithm")));

export default {
  views: [
    {
      id: "graph",
      title: "Query graph",
      component: QueryGraph,
      slots: { fork: "main", search: "main" },
      order: 10,
    },
    { id: "fork", title: "The tree comes apart", component: ForkTree, slots: { fork: "side" }, order: 10 },
    { id: "relations", title: "Relations", component: Relations, slots: { fork: "below" }, order: 10 },
    { id: "memo", title: "Memo", component: Memo, slots: { search: "side" }, order: 10 },
    { id: "best", title: "Best plan", component: BestPlan, slots: { search: "below" }, order: 10 },
    {
      id: "formula",
      title: "Formula",
      component: Formula,
      slots: { search: "below" },
      order: 5,
      when: choosesMethods,
    },
    {
      id: "system-r",
      title: "Passes",
      component: Passes,
      slots: { search: "side" },
      order: 5,
      when: choosesMethods,
    },
    { id: "lattice", title: "Lattice", component: Lattice, slots: { search: "main" }, order: 20 },
    { id: "pairs", title: "Pairs", component: Pairs, slots: { search: "side" }, order: 30 },
    {
      id: "dphyp",
      title: "Inside DPhyp",
      component: InsideDphyp,
      slots: { search: "side" },
      order: 20,
      when: searchesBy("dphyp"),
    },
    {
      id: "call-stack",
      title: "Call stack",
      component: CallStack,
      slots: { search: "below" },
      order: 4,
      when: (session) => session.service(Inspection).isOpen.value || session.tabs.value[0] === "call-stack",
    },
    {
      id: "ikkbz",
      title: "Ranks",
      component: Ikkbz,
      slots: { search: "side" },
      order: 5,
      when: searchesBy("ikkbz", "linearized"),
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
