import type { Feature } from "../../registry";
import { unpack } from "../../state/link";
import { lazy } from "../../ui/lazy";
import { Sheet } from "./exercises/sheet";
import { Course } from "./lessons/course";

const LessonsDialog = lazy(async () => (await import("./lessons/Lessons")).LessonsDialog);
const LessonPanel = lazy(async () => (await import("./lessons/Lessons")).LessonPanel);
const ExercisesDialog = lazy(async () => (await import("./exercises/Exercises")).ExercisesDialog);

export default {
  views: [
    { id: "lessons", title: "Lessons", component: LessonsDialog, slots: { learn: "main" }, order: 10 },
    { id: "exercises", title: "Exercises", component: ExercisesDialog, slots: { learn: "main" }, order: 20 },
  ],
  guide: { component: LessonPanel, when: (session) => session.service(Course).source.value !== undefined },
  async readLink(fields, session) {
    const [name, packed] = [fields.get("lesson"), fields.get("markdown")];
    let source: Course["source"]["value"];
    if (name) source = { name };
    else if (packed) source = { markdown: String(JSON.parse(await unpack(packed))) };
    session.service(Course).open(source, (Number(fields.get("part")) || 1) - 1, !fields.has("s"));
    session.service(Sheet).read(fields);
  },
} satisfies Feature;
