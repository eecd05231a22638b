import { render } from "preact";
import { wasmModule } from "../engine/module";
import { features } from "../registry";
import { SessionContext } from "../state/hooks";
import { type Moment, Session } from "../state/session";
import { loadFonts, styleSheet } from "../style";
import { App } from "./App";
import { handleKey } from "./keys";

/** Starts an instance in the host's shadow root. `session.dispose()` ends it. */
export function mount(host: HTMLElement, moment: Moment, standalone: boolean): Session {
  // A failure is reported by the first plan, which waits for the same promise.
  wasmModule().catch(() => {});
  const shadow = host.shadowRoot ?? host.attachShadow({ mode: "open" });
  if (!shadow.adoptedStyleSheets.includes(styleSheet)) shadow.adoptedStyleSheets.push(styleSheet);
  const root = document.createElement("div");
  root.className = "planscope";
  root.tabIndex = -1;
  shadow.replaceChildren(root);

  const session = new Session(moment, root, standalone);
  const listening = new AbortController();
  const keyTarget: GlobalEventHandlers = standalone ? document : root;
  keyTarget.addEventListener("keydown", (event) => handleKey(event, session), { signal: listening.signal });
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
  });
  return session;
}
