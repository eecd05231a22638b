// The keys of an instance. They belong to the page, unless the user is typing or has reached a control by keyboard.

import { Player, showsSteps } from "../state/player";
import type { Session } from "../state/session";

type Action = (() => void) | undefined;

const TEXT = "input:not([type=checkbox], [type=radio], [type=range]), textarea, [contenteditable=true]";
/** These have every key to themselves. */
const ENCLOSED = "dialog, .menu";
/** Text that is not yet in the document has the browser's own undo. */
const DRAFT = ".drag-number, [data-draft]";
const PRESSABLE = "button, a, summary, input, select, [role=button], [role=spinbutton]";
const ADJUSTABLE = "input, select, [role=spinbutton], [role=separator]";

export function followKeys(session: Session, signal: AbortSignal): void {
  const { root, history } = session;
  /** A control that was clicked has the focus by accident, and so no claim to the keys. */
  let clicked = new WeakSet<EventTarget>();
  const targetOf = (event: Event) => event.composedPath().find((each) => each instanceof Element) ?? root;

  function onPress(event: PointerEvent) {
    // Held weakly, or the button that removed a file would keep its bytes in the storage.
    clicked = new WeakSet(event.composedPath());
    history.press();
  }

  function isForControl(event: KeyboardEvent): boolean {
    const [target, { key }] = [targetOf(event), event];
    if (target.closest(ENCLOSED)) return true;
    if (event.ctrlKey || event.metaKey) return target.matches(TEXT) && target.closest(DRAFT) !== null;
    if (target.closest(TEXT)) return true;
    const wasClicked = clicked.has(target);
    if (key === " ") return !wasClicked && target.closest(PRESSABLE) !== null;
    const isArrow = key.startsWith("Arrow") || key === "Home" || key === "End";
    return isArrow && !wasClicked && target.closest(ADJUSTABLE) !== null;
  }

  function act(event: KeyboardEvent) {
    // An embed whose steps follow a deck's fragments leaves every key to the deck.
    if (event.altKey || event.isComposing || "followsDeck" in root.dataset) return;
    const action = actionFor(event, session);
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  }

  /** Undo and the clicker come before the focused control, and so does any key after a click. */
  function beforeControl(event: KeyboardEvent) {
    const { key, ctrlKey, metaKey } = event;
    if (key === "Tab") clicked = new WeakSet();
    const isFirst = ctrlKey || metaKey || key.startsWith("Page") || clicked.has(targetOf(event));
    if (isFirst && key !== "Escape" && !isForControl(event)) act(event);
  }

  /** A key that has been used goes no further, so a slide deck round the instance stays put. */
  function afterControl(event: KeyboardEvent) {
    const isUsed = event.defaultPrevented || (event.key !== "Escape" && isForControl(event));
    if (isUsed) event.stopPropagation();
    else act(event);
  }

  const keyTarget: GlobalEventHandlers = session.standalone ? document : root;
  keyTarget.addEventListener("keydown", beforeControl, { signal, capture: true });
  keyTarget.addEventListener("keydown", afterControl, { signal });
  root.addEventListener("pointerdown", onPress, { signal, capture: true });
  for (const type of ["pointerup", "pointercancel"])
    addEventListener(type, () => history.release(), { signal, capture: true });
}

function closeInnermost(session: Session) {
  if (session.dialog.peek()) session.dialog.value = undefined;
  else if (session.selection.peek()) session.select(undefined);
  else if (!session.bare.peek()) session.update({ views: undefined });
}

function actionFor({ key, shiftKey, ctrlKey, metaKey }: KeyboardEvent, session: Session): Action {
  if (ctrlKey || metaKey) {
    return { z: shiftKey ? session.redo : session.undo, y: session.redo }[key.toLowerCase()];
  }
  if (key === "Escape" && session.standalone) return () => closeInnermost(session);
  if (key === "?" && session.standalone) return () => session.showDialog("help");

  const player = session.service(Player);
  const move = (direction: 1 | -1) => {
    // At either end, an embed leaves the key to its host.
    const atEnd = session.step.value === (direction > 0 ? player.lastStep : 0);
    if (atEnd && !session.standalone) return undefined;
    return () => player.move(direction, 1, shiftKey ? "stage" : undefined);
  };
  const click = (direction: 1 | -1) =>
    player.onClicker ? () => player.onClicker?.(direction) : move(direction);
  const clicker: Record<string, Action> = { PageDown: click(1), PageUp: click(-1), " ": player.toggle };
  if (showsSteps(session) || player.onClicker) {
    const stepper: Record<string, Action> = {
      ArrowRight: move(1),
      ArrowLeft: move(-1),
      Home: () => session.goTo(0),
      End: () => session.goTo(player.lastStep),
    };
    return clicker[key] ?? stepper[key];
  }

  // Beside a slider there is no timeline, so a step is taken where it can be seen. Text is left to scroll.
  const action = clicker[key];
  if (!action || !["start", "what-if"].includes(session.place.peek())) return undefined;
  return () =>
    session.change(() => {
      session.showPlace("explore");
      action();
    });
}
