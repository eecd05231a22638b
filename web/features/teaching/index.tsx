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
    async write(session) {
      const {
        source: { value: source },
        section: { value: section },
      } = session.service(Course);
      if (!source) return {};
      return {
        ...("name" in source ? { lesson: source.name } : { markdown: await pack(source.markdown) }),
        part: String(section + 1),
      };
    },
    async read(fields, session) {
      const [name, packed] = [fields.get("lesson"), fields.get("markdown")];
      const source = name
        ? { name }
        : packed
          ? { markdown: String(JSON.parse(await unpack(packed))) }
          : undefined;
      session.service(Course).open(source, (Number(fields.get("part")) || 1) - 1, !fields.has("s"));
      session.service(Sheet).read(fields);
    },
  },
} satisfies Feature;
