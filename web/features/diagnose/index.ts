import type { Feature } from "../../registry";
import { REAL_PLAN } from "./pasted";
import { RealPlanView } from "./RealPlan";

export default {
  views: [{ id: REAL_PLAN, title: "A real plan", component: RealPlanView, slots: { diagnose: "main" } }],
} satisfies Feature;
