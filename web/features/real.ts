import { ExportDialog } from "../real/Export";
import { REAL_PLAN } from "../real/pasted";
import { RealPlanDialog } from "../real/RealPlan";
import type { Feature } from "../registry";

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
    {
      id: "findings",
      title: "SQL, hints or the plan…",
      hint: "The chosen order and better statistics, for your own database",
      place: "export",
      order: 5,
      component: ExportDialog,
    },
  ],
} satisfies Feature;
