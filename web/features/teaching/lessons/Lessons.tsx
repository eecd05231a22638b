import { readText } from "../../../engine/text";
import { useSession } from "../../../state/hooks";
import { Card } from "../../../ui/Card";
import { Button } from "../../../ui/controls";
import { download } from "../../../ui/download";
import { FileButton } from "../../../ui/FileButton";
import { Course } from "./course";
import { LESSONS } from "./library";
import { parseLesson } from "./parse";

export { LessonPanel } from "./LessonPanel";

export function LessonsDialog() {
  const session = useSession();
  const course = session.service(Course);

  async function openFile(file: File) {
    const markdown = await readText(file, file.name);
    parseLesson(markdown);
    course.open({ markdown });
  }

  const actions = (
    <>
      <Button class="primary" onClick={() => session.showView("exercises")}>
        Exercises
      </Button>
      <FileButton
        label="Open your own lesson"
        accept=".md,.txt"
        onFiles={(file) => openFile(file).catch(session.report)}
      />
      <Button onClick={() => download("lesson.md", LESSONS[0]?.markdown ?? "")}>
        Save one to start from
      </Button>
    </>
  );
  return (
    <Card title="Lessons" actions={actions}>
      <ol class="lesson-list">
        {LESSONS.map(({ name, title, summary }, index) => (
          <li key={name}>
            <Button data-lesson={name} onClick={() => course.open({ name })}>
              <span class="muted">{index + 1}</span>
              <span>
                <b>{title}</b>
                <small>{summary}</small>
              </span>
            </Button>
          </li>
        ))}
      </ol>
    </Card>
  );
}
