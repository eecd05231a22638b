import type { Feature } from "../../registry";
import { useSession } from "../../state/hooks";
import { pack, unpack } from "../../state/link";
import { lazy } from "../../ui/lazy";
import { Sheet } from "./exercises/sheet";
import { Course } from "./lessons/course";

const LessonsDialog = lazy(async () => (await import("./lessons/Lessons")).LessonsDialog);
const LessonPanel = lazy(async () => (await import("./lessons/Lessons")).LessonPanel);
const ExercisesDialog = lazy(async () => (await import("./exercises/Exercises")).ExercisesDialog);

export default {
  tools: [
    { id: "lessons", title: "Lessons", place: "header", order: 10, component: LessonsDialog },
    {
      id: "exercises",
      title: "Exercises",
      hint: "Made from a seed, and checked by the engine",
      place: "experiments",
      order: 90,
      component: ExercisesDialog,
    },
  ],
  overlay() {
    const session = useSession();
    return session.service(Course).source.value && !session.bare.value ? <LessonPanel /> : null;
  },
  link: {
    async write(session): Promise<Record<string, string>> {
      const course = session.service(Course);
      const [source, part] = [course.source.value, String(course.section.value + 1)];
      if (!source) return {};
      if ("name" in source) return { lesson: source.name, part };
      return { markdown: await pack(source.markdown), part };
    },
    async read(fields, session) {
      const [name, packed] = [fields.get("lesson"), fields.get("markdown")];
      let source: Course["source"]["value"];
      if (name) source = { name };
      else if (packed) source = { markdown: String(JSON.parse(await unpack(packed))) };
      session.service(Course).open(source, (Number(fields.get("part")) || 1) - 1, !fields.has("s"));
      session.service(Sheet).read(fields);
    },
  },
} satisfies Feature;
