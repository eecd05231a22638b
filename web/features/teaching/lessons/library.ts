import type { Source } from "./course";
import { type Lesson, parseLesson } from "./parse";

const files = import.meta.glob<string>("../../../../lessons/*.md", {
  query: "?raw",
  import: "default",
  eager: true,
});

/** `lessons/07-dphyp.md` is the lesson `dphyp`; the number gives its place. */
export const LESSONS = Object.entries(files).map(([path, markdown]) => {
  const [, title = "", summary = ""] = /^# (.*)\s+(.*)/.exec(markdown) ?? [];
  return { name: path.replace(/^.*\/\d*-?|\.md$/g, ""), title, summary, markdown };
});

/** The lessons with which the list's chapters begin. */
export const CHAPTERS: Record<string, string> = {
  plans: "From SQL to a plan",
  fork: "Finding the join order",
  estimates: "Guessing the rows",
  "eager-aggregation": "Joining fewer rows",
  "estimates-or-search": "Going further",
  "ignored-index": "Inside PostgreSQL",
};

/** A built-in lesson's place in `LESSONS`, or else −1. */
export const indexOf = (source: Source | null) =>
  LESSONS.findIndex(({ name }) => source && "name" in source && source.name === name);

export function readLesson(source: Source): Lesson {
  if ("markdown" in source) return parseLesson(source.markdown);
  const found = LESSONS[indexOf(source)];
  if (!found) throw new Error(`there is no lesson “${source.name}”`);
  return parseLesson(found.markdown);
}
