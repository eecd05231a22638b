import { readText } from "../../../engine/text";
import { useSession } from "../../../state/hooks";
import { Card } from "../../../ui/Card";
import { Button } from "../../../ui/controls";
import { download } from "../../../ui/download";
import { FileButton } from "../../../ui/FileButton";
import { LESSON, SECTION } from "./course";
import { CHAPTERS, indexOf, LESSONS } from "./library";
import { Reader } from "./reader";

const STARTS = LESSONS.flatMap(({ name }, index) => (index === 0 || CHAPTERS[name] ? [index] : []));

export function LessonList() {
  const session = useSession();
  const reader = session.service(Reader);
  const current = indexOf(session.get(LESSON));

  async function openFile(file: File) {
    await reader.open({ markdown: await readText(file, file.name) });
  }

  const entry = ({ name, title, summary }: (typeof LESSONS)[number], index: number) => (
    <li key={name}>
      <Button
        data-lesson={name}
        aria-current={index === current || undefined}
        onClick={() => (index === current ? reader.resume() : reader.open({ name })).catch(session.report)}
      >
        <span class="lesson-number">{index + 1}</span>
        <span>
          <b>{title}</b>
          <small>{index === current ? `Open, at section ${session.get(SECTION) + 1}.` : summary}</small>
        </span>
      </Button>
    </li>
  );
  return (
    <Card title="Lessons" class="learn">
      <div class="row">
        <p class="learn-lead grow">
          <b>Guess what the optimizer will do, then watch it.</b> Each lesson takes a few minutes, and every
          result in it comes from the optimizer that runs in this page.
        </p>
        {session.get(LESSON) ? (
          <Button class="primary" onClick={() => reader.resume().catch(session.report)}>
            Go on with the lesson
          </Button>
        ) : (
          <Button
            class="primary"
            onClick={() => reader.open({ name: LESSONS[0]?.name ?? "" }).catch(session.report)}
          >
            Start with the first
          </Button>
        )}
      </div>
      {STARTS.map((start, chapter) => (
        <div key={start} class="chapter">
          <h3>{CHAPTERS[LESSONS[start]?.name ?? ""] ?? "To begin with"}</h3>
          <ol start={start + 1}>
            {LESSONS.slice(start, STARTS[chapter + 1]).map((lesson, offset) => entry(lesson, start + offset))}
          </ol>
        </div>
      ))}
      <div class="chapter">
        <h3>Your own</h3>
        <div class="row">
          <FileButton
            label="Open your own lesson"
            accept=".md,.txt"
            onFiles={(file) => openFile(file).catch(session.report)}
          />
          <Button onClick={() => download("lesson.md", LESSONS[0]?.markdown ?? "")}>
            Save one to start from
          </Button>
          <span class="muted">A lesson is one Markdown file.</span>
        </div>
      </div>
    </Card>
  );
}
