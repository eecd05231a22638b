import { signal } from "@preact/signals";

/** The id of the dialog. */
export const REAL_PLAN = "real-plan";

/** The plan that was pasted or dropped, which outlives the dialog. */
export class PastedPlan {
  readonly text = signal("");
}
