import { Player } from "../state/player";
import type { Session } from "../state/session";

type Action = (() => void) | undefined;

const TYPING = "input:not([type=checkbox]), textarea, select, [contenteditable=true], dialog";
const PRESSING = "button, a, summary, input, [role=button]";

/** The keys of an instance. One that it uses goes no further, so a slide deck round it stays put. */
export function handleKey(event: KeyboardEvent, session: Session): void {
  const [target] = event.composedPath();
  const within = (selector: string) => target instanceof Element && target.closest(selector) !== null;
  const presses = within(PRESSING) && (event.key === " " || event.key === "Enter");
  if (event.defaultPrevented || within(TYPING) || presses) {
    event.stopPropagation();
    return;
  }
  // An embed whose steps follow a deck's fragments leaves every key to the deck.
  if (event.altKey || "followsDeck" in session.root.dataset) return;
  const action = actionFor(event, session);
  if (!action) return;
  event.preventDefault();
  event.stopPropagation();
  action();
}

function actionFor({ key, shiftKey, ctrlKey, metaKey }: KeyboardEvent, session: Session): Action {
  if (ctrlKey || metaKey) {
    return { z: shiftKey ? session.redo : session.undo, y: session.redo }[key.toLowerCase()];
  }
  const player = session.service(Player);
  const move = (direction: 1 | -1) => {
    // At either end, an embed leaves the key to its host.
    const atEnd = session.step.value === (direction > 0 ? player.lastStep : 0);
    if (atEnd && !session.standalone) return undefined;
    return () => player.move(direction, 1, shiftKey ? "stage" : undefined);
  };
  const click = (direction: 1 | -1) =>
    player.onClicker ? () => player.onClicker?.(direction) : move(direction);
  const anywhere: Record<string, Action> = {
    ArrowRight: move(1),
    ArrowLeft: move(-1),
    PageDown: click(1),
    PageUp: click(-1),
    Home: () => session.goTo(0),
    End: () => session.goTo(player.lastStep),
    " ": player.toggle,
  };
  const onOwnPage: Record<string, Action> = {
    "?": () => session.showDialog("help"),
    Escape() {
      if (session.selection.value) session.selection.value = undefined;
      else if (!session.bare.value) session.views.value = undefined;
    },
  };
  return anywhere[key] ?? (session.standalone ? onOwnPage[key] : undefined);
}
