// Turns a lesson's pages. The text and what it shows change together, and are one undo step.

import { planner } from "../../../engine/planner";
import { readScenario } from "../../../engine/text";
import { views } from "../../../registry";
import { lastingFields } from "../../../state/field";
import { countRequest } from "../../../state/hooks";
import { keepEqual } from "../../../state/keep-equal";
import type { Moment } from "../../../state/moment";
import type { Session } from "../../../state/session";
import { clamp } from "../../../ui/format";
import { firstScreen } from "../../start/first-screen";
import { ScratchRuns } from "../scratch";
import { FOLLOWED, LESSON, OWN_WORK, PREDICTIONS, SECTION, type Source } from "./course";
import { readLesson } from "./library";
import { answerIn, type Lesson, scenarioOf } from "./parse";
import { stagingOf } from "./staging";

interface Showing {
  /** A scenario's name and a link's parameters. */
  target: string | undefined;
  /** That of the section which it opens. */
  text?: string;
  isLink?: boolean;
  /** Other changes to the document, to be undone along with it. */
  begin?: () => void;
}

export class Reader {
  /** The turn that waits for the engine. A later one takes its place. */
  private turning: { section: number } | undefined;

  constructor(private readonly session: Session) {}

  /** Begins a lesson, with no predictions made. It rejects if the lesson cannot be read. */
  async open(source: Source, section = 0): Promise<void> {
    await this.turn(readLesson(source), section, () => {
      const { session } = this;
      if (!session.get(LESSON)) session.put(OWN_WORK, workIn(session.moment));
      session.put(LESSON, source);
      session.put(PREDICTIONS, {});
    });
  }

  /** Goes on or back by so many sections. With 0, it sets the page again as the section has it. */
  move(lesson: Lesson, by: number): Promise<void> {
    const from = this.turning?.section ?? this.at(lesson);
    return this.turn(lesson, from + by);
  }

  /** Comes back to the open lesson's section from elsewhere. */
  async resume(): Promise<void> {
    const source = this.session.get(LESSON);
    if (source) await this.move(readLesson(source), 0);
  }

  /** Follows a link in the text. */
  follow(lesson: Lesson, target: string): Promise<void> {
    return this.show(lesson, this.at(lesson), { target, isLink: true });
  }

  /** Takes the reader's choice, and shows how it turns out. */
  predict(lesson: Lesson, choice: number): Promise<void> {
    const { session } = this;
    const at = this.at(lesson);
    const section = lesson.sections[at];
    const begin = () => session.put(PREDICTIONS, { ...session.get(PREDICTIONS), [at]: choice });
    const target = section && answerIn(section);
    return target ? this.show(lesson, at, { target, isLink: true, begin }) : Promise.resolve(begin());
  }

  /** Gives back what the reader was working on before. */
  close(): void {
    const { session } = this;
    this.turning = undefined;
    session.change(() => {
      session.put(LESSON, null);
      session.put(SECTION, 0);
      session.put(PREDICTIONS, {});
      session.put(FOLLOWED, "");
      session.update({ views: undefined });
      const own = session.get(OWN_WORK);
      if (!own) return;
      session.open({ ...own, place: session.place.peek() });
      session.notify("Your own work is back. Undo returns to the lesson.");
    });
  }

  /** Closes the lesson, and goes back to their list. */
  finish(): void {
    this.session.change(() => {
      this.close();
      this.session.showView("lessons");
    });
  }

  private at(lesson: Lesson) {
    return sectionIn(lesson, this.session.get(SECTION));
  }

  private turn(lesson: Lesson, wanted: number, begin?: () => void) {
    const index = sectionIn(lesson, wanted);
    const section = lesson.sections[index];
    return this.show(lesson, index, { target: section?.show, text: section?.text, begin });
  }

  private async show(lesson: Lesson, section: number, { target, text = "", isLink, begin }: Showing) {
    const { session } = this;
    const turning = { section };
    this.turning = turning;
    const done = countRequest(session.root);
    // A mistake in one heading must not keep the reader from its text, or from the sections after it.
    const staged = target ? await prepare(lesson, target, text).catch(session.report) : undefined;
    done();
    if (this.turning !== turning) return;
    this.turning = undefined;
    session.change(() => {
      begin?.();
      session.put(SECTION, section);
      if (staged) {
        const own = session.get(OWN_WORK);
        session.update({ pane: undefined });
        session.open(staged.moment);
        session.put(OWN_WORK, own);
        session.showTool(staged.tool);
        if (target && isLink) session.put(FOLLOWED, target);
      } else if (["start", "learn"].includes(session.place.peek())) {
        session.update({ place: "explore" });
      }
    });
  }
}

/**
 * What a lesson must give back. Whoever comes from the first screen or by a link has nothing there of their own, and
 * may rather keep the lesson's scenario to play with.
 */
function workIn(moment: Moment): Moment | null {
  const { scenario, baseline, place, fields = {} } = moment;
  const isStock = keepEqual(firstScreen.scenario, scenario) === firstScreen.scenario;
  if (!baseline && (isStock || place !== "learn")) return null;
  // Lasting fields stay on the page, where the reader may change them meanwhile.
  const lasting = lastingFields(fields);
  const own = Object.entries(fields).filter(([name]) => !(name in lasting));
  return { ...moment, fields: Object.fromEntries(own) };
}

/** A link may name a section that the lesson lacks. */
export const sectionIn = (lesson: Lesson, section: number) => clamp(section, 0, lesson.sections.length - 1);

async function prepare(lesson: Lesson, target: string, text: string) {
  const { scenario: name, pass, tool, layout } = stagingOf(target, text, views);
  const scenario = await readScenario(JSON.stringify({ title: lesson.title, ...scenarioOf(lesson, name) }));
  const moment: Moment = { scenario, ...layout };
  if (pass) {
    const runs = new ScratchRuns(planner.foreground);
    const passes = await runs.of(scenario).passes().finally(runs.close);
    const found = passes.find(({ name }) => name === pass);
    if (!found) throw new Error(`there is no pass “${pass}”`);
    // A pass may search before it decides anything.
    moment.position = found.rules[0]?.step ?? found.first ?? moment.position;
  }
  return { moment, tool };
}
