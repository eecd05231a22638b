import { useEffect, useLayoutEffect, useMemo, useState } from "preact/hooks";
import { planner } from "../../../engine/planner";
import { CANCELLED, describeFailure } from "../../../engine/protocol";
import { ScratchRuns } from "../../../engine/scratch";
import { readScenario } from "../../../engine/text";
import { countRequest, useSession } from "../../../state/hooks";
import { placeIn } from "../../../state/link";
import { Scroller } from "../../../ui/Card";
import { classes, formatNumber } from "../../../ui/format";
import { Icon, IconButton } from "../../../ui/Icon";
import { Problem } from "../../../ui/Problem";
import { Course } from "./course";
import { evaluate, type Value } from "./facts";
import { LESSONS } from "./library";
import { Markdown } from "./Markdown";
import { type Lesson, parseLesson, type Section } from "./parse";

/** A lesson beside the live page, a section at a time. */
export function LessonPanel() {
  const session = useSession();
  const course = session.service(Course);
  const source = course.source.value;
  const place = LESSONS.findIndex(({ name }) => source && "name" in source && source.name === name);
  const markdown = source && "markdown" in source ? source.markdown : LESSONS[place]?.markdown;
  const lesson = useMemo(() => {
    try {
      if (markdown === undefined) throw new Error("there is no lesson of that name");
      return parseLesson(markdown);
    } catch (error) {
      return error as Error;
    }
  }, [markdown]);

  const sections = lesson instanceof Error ? [] : lesson.sections;
  const at = Math.max(0, Math.min(course.section.value, sections.length - 1));
  const section = sections[at];
  const following = place < 0 ? undefined : LESSONS[place + 1];
  const isLast = at >= sections.length - 1;
  const next = () =>
    isLast ? course.open(following && { name: following.name }) : course.open(source, at + 1);
  return (
    <section class="lesson" aria-label="Lesson">
      <div class="lesson-header">
        <h2 class="grow">{lesson instanceof Error ? "Lesson" : lesson.title}</h2>
        <IconButton icon="close" label="Close the lesson" onClick={() => course.open(undefined)} />
      </div>
      {lesson instanceof Error ? (
        <Problem error={lesson} />
      ) : (
        section && <SectionText key={`${lesson.title} ${at}`} {...{ lesson, section }} />
      )}
      <div class="lesson-footer">
        <button type="button" disabled={at === 0} onClick={() => course.open(source, at - 1)}>
          Back
        </button>
        <span class="note">{section && `${at + 1} of ${sections.length}`}</span>
        <button type="button" class="primary" onClick={next}>
          {isLast ? (following ? "Next lesson" : "Finish") : "Next"}
        </button>
      </div>
    </section>
  );
}

function SectionText({ lesson, section }: { lesson: Lesson; section: Section }) {
  const session = useSession();
  const runs = useMemo(() => new ScratchRuns(planner.background), []);
  const quickRuns = useMemo(() => new ScratchRuns(planner.foreground), []);
  useEffect(() => runs.close, [runs]);
  useEffect(() => quickRuns.close, [quickRuns]);
  const [prediction, setPrediction] = useState<{ chosen: number; right: Value[] }>();

  function scenarioNamed(name: string) {
    const scenario = lesson.scenarios.get(name);
    if (!scenario) throw new Error(`the lesson defines no scenario “${name}”`);
    return scenario;
  }
  const ask = (expression: string) =>
    evaluate(expression, (name) => runs.of(scenarioNamed(name))).finally(countRequest(session.root));

  async function show(target: string) {
    const [name = "", ...rest] = target.split("&");
    const fields = new URLSearchParams(rest.join("&"));
    const scenario = await readScenario(JSON.stringify({ title: lesson.title, ...scenarioNamed(name) }));
    const pass = fields.has("pass")
      ? (await quickRuns.of(scenario).outline()).passes.find(({ name }) => name === fields.get("pass"))
      : undefined;
    session.open({ scenario, ...placeIn(fields), ...(pass && { position: pass.first }) });
    session.selection.value = fields.has("select")
      ? { relations: fields.get("select")?.split(",") }
      : undefined;
    session.dialog.value = fields.get("tool") ?? undefined;
  }
  const onShow = (target: string) => show(target).catch(session.report).finally(countRequest(session.root));
  useLayoutEffect(() => {
    if (section.show && session.service(Course).leads) onShow(section.show);
  }, []);

  const predict = (chosen: number) =>
    Promise.all(section.choices.map(({ condition }) => ask(condition))).then(
      (right) => setPrediction({ chosen, right }),
      session.report,
    );
  const text = (tokens: Section["before"]) => (
    <Markdown tokens={tokens} onShow={onShow} fact={(expression) => <Fact {...{ expression, ask }} />} />
  );
  return (
    <Scroller class="lesson-text" label={section.title}>
      <h3>{section.title}</h3>
      {text(section.before)}
      {section.choices.length > 0 && (
        <fieldset class="choices" aria-label="Your prediction">
          {section.choices.map((choice, index) => {
            const [right, chosen] = [prediction?.right[index], prediction?.chosen === index];
            return (
              <button
                type="button"
                key={index}
                class={classes(right ? "role-kept" : chosen && "role-bad")}
                aria-pressed={chosen}
                onClick={() => prediction || predict(index)}
              >
                <span class="grow">{text(choice.text)}</span>
                {(right || chosen) && <Icon name={right ? "check" : "close"} />}
              </button>
            );
          })}
        </fieldset>
      )}
      <div class="stack" aria-live="polite">
        {prediction && (
          <b>
            {prediction.right[prediction.chosen]
              ? "That is what the engine finds."
              : "The engine finds otherwise."}
          </b>
        )}
        {prediction && text(section.after)}
      </div>
    </Scroller>
  );
}

function Fact({ expression, ask }: { expression: string; ask: (expression: string) => Promise<Value> }) {
  const [answer, setAnswer] = useState<{ value?: Value; error?: unknown }>({});
  useLayoutEffect(() => {
    ask(expression).then(
      (value) => setAnswer({ value }),
      (error) => error === CANCELLED || setAnswer({ error }),
    );
  }, [expression]);
  const { value = "…", error } = answer;
  if (error)
    return (
      <span class="chip role-bad" role="alert">
        {expression}: {describeFailure(error)}
      </span>
    );
  return (
    <b class="fact" title="Computed by the engine">
      {typeof value === "number" ? formatNumber(value) : String(value)}
    </b>
  );
}
