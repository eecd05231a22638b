import { useMemo } from "preact/hooks";
import { useSession } from "../../../state/hooks";
import { Button } from "../../../ui/controls";
import { IconButton } from "../../../ui/Icon";
import { Problem } from "../../../ui/Problem";
import { LESSON, SECTION } from "./course";
import { indexOf, LESSONS, readLesson } from "./library";
import type { Lesson } from "./parse";
import { Reader, sectionIn } from "./reader";
import { SectionText } from "./SectionText";

/** A lesson beside the live views, a section at a time. */
export function LessonPanel() {
  const session = useSession();
  const reader = session.service(Reader);
  const source = session.get(LESSON);
  const lesson = useMemo(() => {
    try {
      return source && readLesson(source);
    } catch (error) {
      return error as Error;
    }
  }, [source]);
  if (!lesson) return null;

  const place = indexOf(source);
  return (
    <section class="guide-frame lesson" aria-label="Lesson">
      <div class="guide-header">
        <h2 class="grow">
          {place >= 0 && `${place + 1}. `}
          {lesson instanceof Error ? "Lesson" : lesson.title}
        </h2>
        <IconButton icon="close" label="Close the lesson" onClick={() => reader.close()} />
      </div>
      {lesson instanceof Error ? (
        <div class="guide-text">
          <Problem error={lesson} />
          <Button onClick={() => reader.finish()}>Choose a lesson</Button>
        </div>
      ) : (
        <Pages lesson={lesson} following={place < 0 ? undefined : LESSONS[place + 1]?.name} />
      )}
    </section>
  );
}

function Pages({ lesson, following }: { lesson: Lesson; following: string | undefined }) {
  const session = useSession();
  const reader = session.service(Reader);
  const at = sectionIn(lesson, session.get(SECTION));
  const section = lesson.sections[at];
  const move = (by: number) => reader.move(lesson, by).catch(session.report);
  const isLast = at === lesson.sections.length - 1;
  const lastLabel = following ? "Next lesson" : "Finish";

  function next() {
    if (!isLast) move(1);
    else if (following) reader.open({ name: following }).catch(session.report);
    else reader.finish();
  }

  return (
    <>
      {section && <SectionText key={section} {...{ lesson, section, at }} />}
      <div class="guide-footer">
        <Button disabled={at === 0} onClick={() => move(-1)}>
          Back
        </Button>
        <span class="grow">
          <span class="note" aria-live="polite" aria-atomic="true">
            {at + 1} of {lesson.sections.length}
            <span class="unseen">: {section?.title}</span>
          </span>
          {section?.show && (
            <Button class="link note" title="Show what this section began with" onClick={() => move(0)}>
              Show again
            </Button>
          )}
        </span>
        <Button class="primary" onClick={next}>
          {isLast ? lastLabel : "Next"}
        </Button>
      </div>
    </>
  );
}
