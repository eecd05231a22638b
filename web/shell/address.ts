// Keeps the page and its address in step, so that reload, Back and Forward work.

import { readScenario } from "../engine/text";
import type { Scenario } from "../generated";
import { extraFields, features, listExamples } from "../registry";
import { FILES, library } from "../state/files/library";
import { withNeeds } from "../state/files/needs";
import { countRequest } from "../state/hooks";
import { MAX_LINK_LENGTH, placeIn, readFragment, toFragment, unpack } from "../state/link";
import type { Moment, Session } from "../state/session";

/** Browsers refuse a history that changes on every frame. */
const PAUSE = 350;

async function momentIn(fields: URLSearchParams, session: Session, scenario: Scenario): Promise<Moment> {
  const place = placeIn(fields);
  const packed = fields.get("s");
  if (packed !== null) return { ...place, scenario: await readScenario(await unpack(packed)) };
  const id = fields.get("example");
  if (id === null) return { ...place, scenario };
  const example = (await listExamples(session)).find((each) => each.id === id);
  if (!example) throw new Error(`there is no example “${id}”`);
  const moment = await example.load(session);
  return {
    scenario: { title: example.title, ...moment.scenario },
    position: place.position ?? moment.position,
    views: place.views ?? moment.views,
    tabs: place.tabs ?? moment.tabs,
  };
}

/** Whether the page was opened on a link, or reloaded. */
export const hasAddress = () => Boolean(location.hash || history.state);

/** `home` is shown if the first address names no scenario, or cannot be read. */
export function followAddress(session: Session, home: Moment): void {
  let written = session.moment;
  let reading = false;

  async function read() {
    const done = countRequest(session.root);
    reading = true;
    try {
      const fields = readFragment(location.hash);
      const { scenario } = session.held.peek() ? home : session.moment;
      // The history entry also holds scenarios that are too large for a link.
      session.open(history.state?.moment ?? (await momentIn(fields, session, scenario)));
      session.held.value = false;
      for (const { link } of features) await link?.read(fields, session);
      session.bare.value = fields.has("embed");
      session.dialog.value = fields.get("tool") ?? undefined;
    } catch (error) {
      if (session.held.peek()) session.open(home);
      session.held.value = false;
      session.report(error);
    }
    written = session.moment;
    reading = false;
    done();
  }

  async function write(moment: Moment, extra: ReturnType<typeof extraFields>) {
    const sent = { ...moment, scenario: await withNeeds(moment.scenario) };
    const fragment = await toFragment(sent, await extra);
    // In an iframe or a talk, the history is not ours to fill.
    if (reading || session.bare.peek() || moment.scenario !== session.scenario.peek()) return;
    const address = fragment.length <= MAX_LINK_LENGTH ? fragment : "#";
    // A new scenario is a new entry; a walk along the timeline is not.
    if (moment.scenario === written.scenario) history.replaceState({ moment: sent }, "", address);
    else history.pushState({ moment: sent }, "", address);
    written = moment;
  }

  /** The address lags a little, so what it lacks is put in the history entry, which a reload reads first. */
  function keepLastEdit() {
    const { moment } = session;
    if (!reading && !session.bare.peek() && JSON.stringify(moment) !== JSON.stringify(written))
      history.replaceState({ moment }, "");
  }

  if (hasAddress()) {
    session.held.value = true;
    read().then(() => {
      session.past.value = [];
    });
  } else {
    history.replaceState({ moment: written }, "");
  }
  addEventListener("popstate", read);
  addEventListener("beforeunload", keepLastEdit);

  let first = true;
  session.watch(() => {
    const [moment, extra] = [session.moment, extraFields(session)];
    // The address names the files and their types, so it follows them too.
    if (moment.scenario.dataset === FILES) void library.files.value;
    const timer = first ? undefined : setTimeout(() => write(moment, extra).catch(session.report), PAUSE);
    first = false;
    return () => clearTimeout(timer);
  });
}
