// `<plan-scope>`: any views at any step, inside another page.

import { readScenario, readText } from "../engine/text";
import type { Scenario } from "../generated";
import { mount } from "../shell/mount";
import { parseNames, parsePosition } from "../state/link";
import type { Moment } from "../state/moment";
import { readMoment } from "../state/read-moment";
import type { Session } from "../state/session";
import { expandSteps } from "./steps";

const hostStyle = new CSSStyleSheet();
hostStyle.replaceSync(`
  :host { display: block; height: 520px; overflow: hidden; border-radius: 12px; }
  :host([hidden]) { display: none; }`);

const parsed = new Promise((resolve) => {
  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", resolve);
  else resolve(undefined);
});

/** A scenario, or a whole document with one inside, as Share writes it. */
async function readSource(text: string): Promise<Moment> {
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch {
    // The engine says where it is broken.
  }
  const isDocument = json instanceof Object && "scenario" in json;
  return isDocument ? readMoment(json) : { scenario: await readScenario(text) };
}

export class PlanScope extends HTMLElement {
  static observedAttributes = ["src", "views", "step", "theme", "fragments"];

  readonly #shadow = this.attachShadow({ mode: "open" });
  readonly #visibility = new IntersectionObserver((entries) => {
    if (entries.some((entry) => entry.isIntersecting)) this.#load();
  });
  readonly #fragments = new MutationObserver(() => this.#attempt(() => this.#showStep()));
  #session: Session | undefined;
  /** It takes the place of `src` and of inline JSON. */
  #given: Moment | undefined;
  #loads = 0;

  constructor() {
    super();
    this.#shadow.adoptedStyleSheets = [hostStyle];
    // A script may have set these before the element was defined.
    for (const name of ["scenario", "step"]) {
      if (!Object.hasOwn(this, name)) continue;
      const value = Reflect.get(this, name);
      Reflect.deleteProperty(this, name);
      queueMicrotask(() => Reflect.set(this, name, value));
    }
  }

  /** The scenario, with the reader's edits. Setting it takes the place of `src` and of inline JSON. */
  get scenario(): Scenario | undefined {
    return this.#session?.scenario.peek() ?? this.#given?.scenario;
  }

  set scenario(scenario: Scenario | undefined) {
    this.#given = scenario && { scenario };
    if (this.#loads > 0) this.#load();
  }

  /** The index of the step that is shown. A `step` event tells of each change. */
  get step(): number {
    return this.#session?.step.peek() ?? 0;
  }

  set step(step: number | string) {
    this.setAttribute("step", String(step));
  }

  connectedCallback(): void {
    // A drag in here is not a swipe of the deck.
    this.toggleAttribute("data-prevent-swipe", true);
    this.#attempt(() => this.#makeFragments());
    this.#fragments.observe(this, { subtree: true, attributeFilter: ["class"] });
    this.#visibility.observe(this);
  }

  disconnectedCallback(): void {
    this.#visibility.disconnect();
    this.#fragments.disconnect();
    // An element that is only being moved keeps the reader's edits.
    this.#given = this.#session?.moment ?? this.#given;
    this.#stop();
  }

  attributeChangedCallback(name: string): void {
    if (this.#loads === 0) return;
    if (name === "src") this.#given = undefined;
    if (name === "src" || !this.#session) this.#load();
    else this.#attempt(() => (name === "step" ? this.#showStep() : this.#applyAttributes()));
  }

  async #load() {
    this.#visibility.disconnect();
    const load = ++this.#loads;
    try {
      const text = this.#given ? JSON.stringify(this.#given) : await this.#source();
      const moment = await readSource(text);
      if (load !== this.#loads || !this.isConnected) return;
      if (this.#session) this.#session.restore(moment);
      else this.#start(moment);
      this.#applyAttributes();
      this.#showStep();
      // What the host has set is not the reader's to undo.
      this.#session?.history.reset();
    } catch (error) {
      if (load === this.#loads) this.#fail(error);
    }
  }

  async #source(): Promise<string> {
    const src = this.getAttribute("src");
    if (src !== null) {
      const response = await fetch(src).catch(() => undefined);
      if (response?.ok) return readText(response, src);
      throw new Error(`${src} could not be fetched; a page opened from a file needs its scenario inline`);
    }
    await parsed;
    const inline = this.querySelector("script[type='application/json']")?.textContent;
    if (!inline)
      throw new Error('give it a src, or a <script type="application/json"> child with a scenario');
    return inline;
  }

  #start(moment: Moment) {
    const session = mount(this, moment, false);
    this.#session = session;
    session.watch(() => {
      const detail = session.step.value;
      if (session.planned.peek())
        queueMicrotask(() => this.dispatchEvent(new CustomEvent("step", { detail })));
    });
  }

  #stop() {
    this.#session?.dispose();
    this.#session = undefined;
  }

  #applyAttributes() {
    const session = this.#session;
    if (!session) return;
    session.update({ views: parseNames(this.getAttribute("views")) });
    session.root.dataset.theme = this.getAttribute("theme") ?? "";
    this.#makeFragments();
    session.root.toggleAttribute("data-follows-deck", this.querySelector(".fragment[data-step]") !== null);
  }

  /** reveal.js counts these unseen children among the slide's fragments, and marks those that it has reached. */
  #makeFragments() {
    const steps = expandSteps(this.getAttribute("fragments") ?? "");
    const made = [...this.querySelectorAll<HTMLElement>(".fragment[data-made]")];
    if (made.map(({ dataset }) => dataset.step).join() === steps.join()) return;
    for (const fragment of made) fragment.remove();
    for (const step of steps) {
      const fragment = Object.assign(document.createElement("span"), { className: "fragment" });
      Object.assign(fragment.dataset, { step, made: "" });
      this.append(fragment);
    }
  }

  #showStep() {
    const reached = [...this.querySelectorAll<HTMLElement>(".fragment.visible[data-step]")].at(-1);
    const position = parsePosition(reached?.dataset.step ?? this.getAttribute("step") ?? "search");
    this.#session?.moveTo(position);
  }

  #attempt(action: () => void) {
    try {
      action();
    } catch (error) {
      this.#fail(error);
    }
  }

  #fail(error: unknown) {
    this.#stop();
    const message = Object.assign(document.createElement("p"), {
      role: "alert",
      textContent: `<plan-scope>: ${(error as Error).message}`,
    });
    message.style.font = "16px system-ui";
    this.#shadow.replaceChildren(message);
  }
}

declare global {
  interface HTMLElementTagNameMap {
    "plan-scope": PlanScope;
  }
}

if (!customElements.get("plan-scope")) customElements.define("plan-scope", PlanScope);
