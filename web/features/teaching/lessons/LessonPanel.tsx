import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { planner } from "../../../engine/planner";
import { describeFailure } from "../../../engine/protocol";
import { readScenario } from "../../../engine/text";
import { countRequest, usePromise, useSession } from "../../../state/hooks";
import { placeIn } from "../../../state/link";
import { Scroller } from "../../../ui/Card";
import { Button } from "../../../ui/controls";
import { classes, formatNumber } from "../../../ui/format";
import { Icon, IconButton } from "../../../ui/Icon";
import { Problem } from "../../../ui/Problem";
import { useScratchRuns } from "../scratch";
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
  const lastLabel = following ? "Next lesson" : "Finish";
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
        <Button disabled={at === 0} onClick={() => course.open(source, at - 1)}>
          Back
        </Button>
        <span class="note">{section && `${at + 1} of ${sections.length}`}</span>
        <Button class="primary" onClick={next}>
          {isLast ? lastLabel : "Next"}
        </Button>
      </div>
    </section>
  );
}

function SectionText({ lesson, section }: { lesson: Lesson; section: Section }) {
  const session = useSession();
  const runs = useScratchRuns(planner.background);
  const quickRuns = useScratchRuns(planner.foreground);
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
    const moment = { scenario, ...placeIn(fields) };
    if (fields.has("pass")) {
      const passes = await quickRuns.of(scenario).passes();
      const pass = passes.find(({ name }) => name === fields.get("pass"));
      // A pass may search before it decides anything.
      moment.position = pass?.rules[0]?.step ?? pass?.first ?? moment.position;
    }
    session.open(moment);
    if (fields.has("select")) session.select({ relations: fields.get("select")?.split(",") });
    session.showTool(fields.get("tool") ?? undefined);
  }
  const onShow = (target: string) => show(target).catch(session.report).finally(countRequest(session.root));
  useLayoutEffect(() => {
    if (section.show && session.service(Course).leads) onShow(section.show);
  }, []);

  function predict(chosen: number) {
    if (prediction) return;
    const answers = Promise.all(section.choices.map(({ condition }) => ask(condition)));
    answers.then((right) => setPrediction({ chosen, right }), session.report);
  }
  const isRight = prediction?.right[prediction.chosen];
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
              <Button
                key={index}
                class={classes(right ? "role-kept" : chosen && "role-bad")}
                aria-pressed={chosen}
                onClick={() => predict(index)}
              >
                <span class="grow">{text(choice.text)}</span>
                {(right || chosen) && <Icon name={right ? "check" : "close"} />}
              </Button>
            );
          })}
        </fieldset>
      )}
      <div class="stack" aria-live="polite">
        {prediction && <b>{isRight ? "That is what the engine finds." : "The engine finds otherwise."}</b>}
        {prediction && text(section.after)}
      </div>
    </Scroller>
  );
}

function Fact({ expression, ask }: { expression: string; ask: (expression: string) => Promise<Value> }) {
  const { value = "…", error } = usePromise(() => ask(expression), [expression]);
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
