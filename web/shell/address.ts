// Keeps the page and its address in step, so that reload, Back and Forward work.

import { exampleNamed, features, views } from "../registry";
import { toSend } from "../state/carried";
import { FILES, library } from "../state/files/library";
import { momentWithNeeds } from "../state/files/needs";
import { countRequest } from "../state/hooks";
import { MAX_LINK_LENGTH, placeIn, readFragment, toFragment } from "../state/link";
import type { Moment } from "../state/moment";
import { momentIn } from "../state/read-moment";
import type { Session } from "../state/session";
import { type Kept, keepForReload, keptForReload } from "./reload";

/** Browsers refuse a history that changes on every frame. */
const PAUSE = 350;

interface Defaults {
  /** For an address that says nothing, or cannot be read. */
  home: Moment;
  /** For a link that names no scenario. */
  unnamed: Moment;
}

const reloaded = keptForReload();

/** Whether the page was opened on a link, or reloaded. A reload just after a change may lose `history.state`. */
export const hasAddress = () => Boolean(location.hash || history.state || reloaded);

export function followAddress(session: Session, { home, unnamed }: Defaults): void {
  /** The document that the browser's current entry stands for. */
  let [entered, turns] = [session.moment, session.history.turns.peek()];
  /** The last one whose address was written. Its entry then also names its files. */
  let addressed: Moment | undefined;
  let isReading = false;
  // In an iframe or a talk, the history is not ours to fill.
  const isOurs = () => !isReading && !session.bare.peek();

  async function linked(parameters: URLSearchParams): Promise<Moment> {
    if (parameters.size === 0) return home;
    if (parameters.has("s")) return momentIn(parameters);
    const example = parameters.get("example");
    if (example !== null) return { ...(await exampleNamed(example, session)), ...placeIn(parameters) };
    const { scenario, baseline } = session.held.peek() ? unnamed : session.moment;
    return { scenario, baseline, ...placeIn(parameters) };
  }

  /** An entry of the history is ahead of the address, and may be too large for one. */
  async function show(entry: Kept | null) {
    const parameters = readFragment(location.hash);
    session.bare.value = parameters.has("embed");
    session.restore(entry?.moment ?? (await linked(parameters)));
    session.held.value = false;
    session.dialog.value = undefined;
    if (entry?.moment.place) return;
    for (const { readLink } of features) await readLink?.(parameters, session);
    session.showTool(parameters.get("tool") ?? undefined);
  }

  async function read(entry: Kept | null) {
    const done = countRequest(session.root);
    const isFirst = session.held.peek();
    isReading = true;
    try {
      await session.change(() => show(entry));
    } catch (error) {
      if (session.held.peek()) session.restore(home);
      session.held.value = false;
      session.report(error);
    }
    if (isFirst) session.history.reset(entry?.past, entry?.future);
    [entered, turns] = [session.moment, session.history.turns.peek()];
    isReading = false;
    done();
  }

  /** A change gets its entry at once, so that a quick Back takes back just that change. */
  function enter(moment: Moment, turn: number) {
    if (isOurs() && turn !== turns) {
      history.replaceState({ moment: entered }, "");
      history.pushState({ moment }, "");
    }
    [entered, turns] = [moment, turn];
  }

  async function writeAddress(moment: Moment) {
    const named = await momentWithNeeds(moment);
    // An address gets copied and sent. The entry holds the rest.
    const fragment = await toFragment(toSend(named, { views }));
    if (!isOurs() || moment !== entered) return;
    history.replaceState({ moment: named }, "", fragment.length <= MAX_LINK_LENGTH ? fragment : "#");
    addressed = moment;
  }

  // The first screen keeps its short address until something changes.
  let isUntouched = !hasAddress();
  if (hasAddress()) {
    session.held.value = true;
    void read(reloaded ?? history.state);
  } else {
    history.replaceState({ moment: entered }, "");
  }
  addEventListener("popstate", () => read(history.state));
  // A drag got its entry at its first move, and Back may come before the address is written.
  addEventListener("pointerup", () => {
    if (isOurs() && entered !== addressed) history.replaceState({ moment: entered }, "");
  });
  addEventListener("pagehide", () => isOurs() && keepForReload(session));

  session.watch(() => {
    const { moment } = session;
    enter(moment, session.history.turns.value);
    // The address names the files and their types, so it follows them too.
    if (moment.scenario.dataset === FILES) void library.files.value;
    const timer = isUntouched
      ? undefined
      : setTimeout(() => writeAddress(moment).catch(session.report), PAUSE);
    isUntouched = false;
    return () => clearTimeout(timer);
  });
}
