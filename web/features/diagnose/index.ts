import type { Feature } from "../../registry";
import { REAL_PLAN } from "./pasted";
import { RealPlanDialog } from "./RealPlan";

export default {
  tools: [
    {
      id: REAL_PLAN,
      title: "A real plan…",
      hint: "Paste PostgreSQL's or DuckDB's EXPLAIN, and set it beside ours",
      place: "experiments",
      order: 70,
      component: RealPlanDialog,
    },
  ],
} satisfies Feature;
