import type { Feature } from "../../registry";
import { REAL_PLAN } from "./pasted";
import { RealPlanDialog } from "./RealPlan";

export default {
  views: [{ id: REAL_PLAN, title: "A real plan", component: RealPlanDialog, slots: { diagnose: "main" } }],
} satisfies Feature;
