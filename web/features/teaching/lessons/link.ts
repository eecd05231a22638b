// Links that name a lesson: `lesson=dphyp&part=2`, or `markdown=` and a packed lesson.

import { views } from "../../../registry";
import { unpack } from "../../../state/link";
import type { Position } from "../../../state/position";
import type { Session } from "../../../state/session";
import { LESSON, SECTION, type Source } from "./course";
import { readLesson } from "./library";
import { Reader, sectionIn } from "./reader";
import { stagingOf } from "./staging";

const stageOf = (position: Position | undefined) =>
  typeof position === "object" ? position.stage : undefined;

export async function readLessonLink(parameters: URLSearchParams, session: Session): Promise<void> {
  try {
    const name = parameters.get("lesson");
    const source = name
      ? { name }
      : { markdown: String(JSON.parse(await unpack(parameters.get("markdown") ?? ""))) };
    const section = (Number.parseInt(parameters.get("part") ?? "", 10) || 1) - 1;
    if (parameters.has("s")) openBesideScenario(source, section, session);
    else await session.service(Reader).open(source, section);
  } catch (error) {
    session.showView("lessons");
    throw error;
  }
}

/** The link has its own scenario and step. If that is in the section's stage, it gets the section's views too. */
function openBesideScenario(source: Source, wanted: number, session: Session) {
  const lesson = readLesson(source);
  const index = sectionIn(lesson, wanted);
  session.put(LESSON, source);
  session.put(SECTION, index);

  const section = lesson.sections[index];
  if (!section?.show || session.views.peek()) return;
  const { layout, tool } = stagingOf(section.show, section.text, views);
  if (stageOf(layout.position) !== stageOf(session.position.peek())) return;
  if (layout.views?.includes("timeline")) session.update({ views: layout.views });
  session.showTool(tool);
}
