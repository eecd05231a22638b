import type { Feature } from "../registry";
import type { Session } from "../state/session";
import { CallStack, InsideDphyp } from "../views/lab/Dphyp";
import { Ikkbz } from "../views/lab/Ikkbz";
import { Lattice } from "../views/lab/Lattice";
import { Pairs } from "../views/lab/Pairs";
import { PlanSpaceDialog, PlanSpaceView } from "../views/lab/PlanSpace";
import { RaceDialog, RaceView } from "../views/lab/Race";
import { SandboxDialog } from "../views/lab/Sandbox";
import { Inspection, Resolved } from "../views/lab/shared";
import { WhyNotDialog, WhyNotView } from "../views/lab/WhyNot";

const searchesBy =
  (...algorithms: string[]) =>
  (session: Session) =>
    algorithms.includes(String(session.service(Resolved).value("search.algorithm")));

export default {
  views: [
    { id: "lattice", title: "Lattice", component: Lattice, slots: { search: "below" }, order: 20 },
    { id: "pairs", title: "Pairs", component: Pairs, slots: { search: "below" }, order: 30 },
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
      slots: { search: "aside" },
      order: 10,
      when: (session) => session.service(Inspection).isOpen.value,
    },
    {
      id: "ikkbz",
      title: "Ranks",
      component: Ikkbz,
      slots: { search: "side" },
      order: 5,
      when: searchesBy("ikkbz", "linearized"),
    },
    { id: "race", title: "Race", component: RaceView, slots: {} },
    { id: "why-not", title: "Why not my plan?", component: WhyNotView, slots: {} },
    { id: "plan-space", title: "Plan space", component: PlanSpaceView, slots: {} },
  ],
  tools: [
    {
      id: "sandbox",
      title: "Graph sandbox",
      hint: "Draw a query graph, or type in an exercise",
      component: SandboxDialog,
    },
    { id: "race", title: "Race", hint: "Every algorithm on this query", component: RaceDialog },
    {
      id: "why-not",
      title: "Why not my plan?",
      hint: "Cost a join tree of your own",
      component: WhyNotDialog,
    },
    {
      id: "plan-space",
      title: "Plan space",
      hint: "What all the other plans cost",
      component: PlanSpaceDialog,
    },
  ].map((tool) => ({ ...tool, place: "experiments" as const, order: 20 })),
} satisfies Feature;
