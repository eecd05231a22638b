// The inputs: a rail of their names, and the one that is open, as high as the page.

import { useState } from "preact/hooks";
import { type View, views } from "../registry";
import { useSession } from "../state/hooks";
import { CLOSED } from "../state/moment";
import type { Session } from "../state/session";
import { readPreference, savePreference } from "../state/storage";
import { Button } from "../ui/controls";
import { clamp } from "../ui/format";
import { drag } from "../ui/hooks";
import { IconButton } from "../ui/Icon";
import { ViewFrame } from "./ViewFrame";

const WIDTH = { least: 300, initial: 340, most: 720 };
const KEY_STEPS: Record<string, number> = { ArrowLeft: -20, ArrowRight: 20 };
/** A query of no more characters than this leaves room for its pane. */
const SMALL_QUERY = 400;

const inputsOf = (session: Session) => views.filter(({ pane, when }) => pane && (when?.(session) ?? true));

/** It goes by the scenario as it was opened, so that the pane does not close on someone who is typing. */
function unaskedInput({ place, baseline }: Session): string | undefined {
  if (place.value === "what-if") return "statistics";
  const isSmall = (baseline.value.query ?? "").length <= SMALL_QUERY;
  return place.value === "explore" && isSmall ? "query" : undefined;
}

/** The input that the pane shows. With `mayOpen`, it shows one before the user has chosen. */
export function frontInput(session: Session, mayOpen: boolean): View | undefined {
  const wanted = session.pane.value ?? (mayOpen ? unaskedInput(session) : undefined);
  return inputsOf(session).find(({ id }) => id === wanted);
}

export function Pane({ front }: { front: View | undefined }) {
  const session = useSession();
  // The width suits this screen, not the scenario, so the browser keeps it and links do not.
  const [width, setWidth] = useState(() => Number(readPreference("pane")) || WIDTH.initial);
  const show = (pane: string) => session.update({ pane });

  function resize(wanted: number) {
    const next = clamp(Math.round(wanted), WIDTH.least, WIDTH.most);
    setWidth(next);
    if (session.standalone) savePreference("pane", String(next));
  }

  function onKeyDown(event: KeyboardEvent) {
    const step = KEY_STEPS[event.key];
    if (!step) return;
    event.preventDefault();
    resize(width + step);
  }

  return (
    <>
      <fieldset class="rail" aria-label="Inputs">
        {inputsOf(session).map(({ id, title, badge: Badge }) => (
          <Button
            key={id}
            aria-pressed={id === front?.id}
            onClick={() => show(id === front?.id ? CLOSED : id)}
          >
            {title}
            {Badge && <Badge />}
          </Button>
        ))}
      </fieldset>
      {front && (
        <div class="pane" style={{ "--pane": `${width}px` }}>
          <ViewFrame
            views={[front]}
            closer={<IconButton icon="close" label="Close the pane" onClick={() => show(CLOSED)} />}
          />
          {/* biome-ignore lint/a11y/useSemanticElements: a rule cannot be moved */}
          <div
            class="pane-edge"
            role="separator"
            tabIndex={0}
            aria-label="Width of the pane"
            aria-orientation="vertical"
            aria-valuenow={width}
            aria-valuemin={WIDTH.least}
            aria-valuemax={WIDTH.most}
            onPointerDown={(start) => drag(start, ({ clientX }) => resize(width + clientX - start.clientX))}
            onKeyDown={onKeyDown}
          />
        </div>
      )}
    </>
  );
}
