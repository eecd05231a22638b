// What the document holds of a lesson. The lessons themselves are loaded when first wanted.

import * as v from "valibot";
import { field } from "../../../state/field";
import type { Moment } from "../../../state/moment";
import { MOMENT } from "../../../state/read-moment";

const index = v.pipe(v.number(), v.integer(), v.minValue(0));

/** A built-in lesson's name, or a teacher's own Markdown. */
const source = v.union([v.object({ name: v.string() }), v.object({ markdown: v.string() })]);
export type Source = v.InferOutput<typeof source>;

export const LESSON = field("lesson", v.nullable(source), null, {
  lasting: true,
  holds: (lesson) => (lesson && "markdown" in lesson ? "the whole text of your own lesson" : undefined),
});
export const SECTION = field("lesson.section", index, 0, { lasting: true });
/** The link in the text whose scenario is on the page. */
export const FOLLOWED = field("lesson.followed", v.string(), "");
/** The reader's choice in each section, by the section's index. */
export const PREDICTIONS = field("lesson.predictions", v.record(v.string(), index), {}, { lasting: true });
/** What the lesson's scenarios have taken the place of. It goes if the reader opens another scenario of their own. */
export const OWN_WORK = field(
  "lesson.ownWork",
  v.nullable(v.custom<Moment>((value) => v.is(MOMENT, value))),
  null,
  { isPrivate: true },
);
