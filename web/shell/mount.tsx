import { render } from "preact";
import { features, views } from "../registry";
import { countRequest, SessionContext } from "../state/hooks";
import type { Moment } from "../state/moment";
import { Session } from "../state/session";
import { loadFonts, styleSheet } from "../ui/style";
import { App } from "./App";
import { keepFocus } from "./focus";
import { followKeys } from "./keys";

/** Starts an instance in the host's shadow root. `session.dispose()` ends it. */
export function mount(host: HTMLElement, moment: Moment, standalone: boolean): Session {
  const shadow = host.shadowRoot ?? host.attachShadow({ mode: "open" });
  if (!shadow.adoptedStyleSheets.includes(styleSheet)) shadow.adoptedStyleSheets.push(styleSheet);
  const root = document.createElement("div");
  root.className = "planscope";
  root.tabIndex = -1;
  shadow.replaceChildren(root);

  const session = new Session(moment, root, standalone, views);
  const listening = new AbortController();
  followKeys(session, listening.signal);
  if (standalone) keepFocus(session, listening.signal);
  session.onDispose(() => {
    listening.abort();
    render(null, root);
  });
  for (const feature of features) feature.start?.(session);

  loadFonts().then(() => {
    if (listening.signal.aborted) return;
    render(
      <SessionContext.Provider value={session}>
        <App />
      </SessionContext.Provider>,
      root,
    );
    noteFirstPaint(session, listening.signal);
  });
  return session;
}

async function noteFirstPaint(session: Session, ended: AbortSignal) {
  const { planned, error, root } = session;
  const done = countRequest(root);
  const frame = () => new Promise(requestAnimationFrame);
  await frame();
  while (!ended.aborted && (root.dataset.asking || !(planned.peek() ?? error.peek()))) await frame();
  await frame();
  session.shown.value = true;
  done();
}
