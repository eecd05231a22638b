// A control that leads to another screen goes with the old one, and would take the keyboard's place along.

import type { Session } from "../state/session";

/** How long (ms) a screen may take to come, as a lesson's or an editor's code is loaded. */
const PATIENCE = 3000;

const frame = () => new Promise(requestAnimationFrame);

/** Focuses the first match as soon as there is one, unless the user has gone on meanwhile. */
export async function focusOnceDrawn(root: HTMLElement, selector: string): Promise<void> {
  const waiting = new AbortController();
  for (const type of ["keydown", "pointerdown"])
    addEventListener(type, () => waiting.abort(), { signal: waiting.signal, capture: true });
  const deadline = performance.now() + PATIENCE;
  while (!waiting.signal.aborted && performance.now() < deadline) {
    await frame();
    const target = waiting.signal.aborted ? null : root.querySelector<HTMLElement>(selector);
    target?.focus({ preventScroll: true });
    if (target) break;
  }
  waiting.abort();
}

/** When a key has pressed a control that then goes, the focus moves to a guide's way on, or else to the views. */
export function keepFocus(session: Session, signal: AbortSignal): void {
  const { root } = session;
  let wasPressedByKey = false;
  const options = { signal, capture: true };
  root.addEventListener("keydown", ({ key }) => (wasPressedByKey = key === "Enter" || key === " "), options);
  root.addEventListener("pointerdown", () => (wasPressedByKey = false), options);

  session.watch(() => {
    void session.moment;
    if (!wasPressedByKey) return;
    void frame().then(() => {
      if (document.activeElement !== document.body) return;
      void focusOnceDrawn(root, root.querySelector(".guide") ? ".guide-footer .primary" : ".main");
    });
  });
}
