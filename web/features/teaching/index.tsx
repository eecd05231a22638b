import type { Feature } from "../../registry";
import { lazy } from "../../ui/lazy";
import { readSetLink } from "./exercises/set";
import { LESSON } from "./lessons/course";

const LessonList = lazy(async () => (await import("./lessons/LessonList")).LessonList);
const LessonPanel = lazy(async () => (await import("./lessons/LessonPanel")).LessonPanel);
const Exercises = lazy(async () => (await import("./exercises/Exercises")).Exercises);

export default {
  views: [
    { id: "lessons", title: "Lessons", component: LessonList, slots: { learn: "main" }, order: 10 },
    { id: "exercises", title: "Exercises", component: Exercises, slots: { learn: "main" }, order: 20 },
  ],
  guide: {
    component: LessonPanel,
    when: (session) => session.get(LESSON) !== null && session.place.value !== "start",
  },
  async readLink(parameters, session) {
    readSetLink(parameters, session);
    if (parameters.get("lesson") || parameters.get("markdown"))
      await (await import("./lessons/link")).readLessonLink(parameters, session);
  },
} satisfies Feature;
