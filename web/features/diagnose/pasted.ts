import * as v from "valibot";
import { field } from "../../state/field";

/** The id of the view. */
export const REAL_PLAN = "real-plan";

/** The plan that was pasted or dropped. It stays while its schema and its query are opened. */
export const PASTED_PLAN = field("real-plan.text", v.string(), "", {
  lasting: true,
  holds: () => "the plan that you pasted",
});
