// A moment as a URL fragment: `#v=1&step=search.4&views=graph,memo&s=<the scenario, deflated>`.

import type { Scenario } from "../generated";
import { type Moment, PLACES, type Place } from "./moment";
import { type Position, STAGES } from "./position";

const VERSION = "1";
/** Mail and chat programs cut or refuse addresses much longer than this. */
export const MAX_LINK_LENGTH = 32_000;
const MAX_INFLATED = 16 * 2 ** 20;

export async function pack(value: unknown): Promise<string> {
  const text = new Blob([JSON.stringify(value)]);
  const deflated = text.stream().pipeThrough(new CompressionStream("deflate-raw"));
  const bytes = new Uint8Array(await new Response(deflated).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** The JSON text that `pack` was given. */
export async function unpack(packed: string): Promise<string> {
  let size = 0;
  const capped = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      size += chunk.length;
      if (size > MAX_INFLATED) output.error();
      else output.enqueue(chunk);
    },
  });
  try {
    const binary = atob(packed.replaceAll("-", "+").replaceAll("_", "/"));
    const bytes = new Blob([Uint8Array.from(binary, (letter) => letter.charCodeAt(0))]);
    const inflated = bytes.stream().pipeThrough(new DecompressionStream("deflate-raw"));
    return await new Response(inflated.pipeThrough(capped)).text();
  } catch {
    if (size > MAX_INFLATED) throw new Error("this link holds more than the limit of 16 MB");
    throw new Error("this link is damaged: it may have been cut short when it was copied");
  }
}

/** `12` is a step, `search` the end of a stage, and `search.3` a step within it. */
export function parsePosition(text: string): Position {
  if (/^\d+$/.test(text)) return Number(text);
  const [, name, offset] = /^([a-z]+)(?:\.(\d+))?$/.exec(text) ?? [];
  const stage = STAGES.find((each) => each === name);
  if (!stage) throw new Error(`“${text}” is not a step: give a number, or one of ${STAGES.join(", ")}`);
  return offset === undefined ? { stage } : { stage, offset: Number(offset) };
}

export function formatPosition(position: Position): string {
  if (typeof position === "number") return String(position);
  return position.offset === undefined ? position.stage : `${position.stage}.${position.offset}`;
}

export const parseNames = (text: string | null | undefined) => text?.match(/[^\s,]+/g) ?? undefined;

function parsePlace(text: string): Place {
  const place = PLACES.find((each) => each === text);
  if (!place) throw new Error(`“${text}” is not a place: give one of ${PLACES.join(", ")}`);
  return place;
}

/** The parts in which a baseline differs from its scenario, with `null` for one that it lacks. */
function differences(baseline: Scenario, scenario: Scenario) {
  const keys = Object.keys({ ...baseline, ...scenario }) as (keyof Scenario)[];
  const differing = keys.filter((key) => JSON.stringify(baseline[key]) !== JSON.stringify(scenario[key]));
  return Object.fromEntries(differing.map((key) => [key, baseline[key] ?? null]));
}

/** `extra` holds parameters that are not the document's, such as `embed`. */
export async function toFragment(moment: Moment, extra: Record<string, string> = {}): Promise<string> {
  const { scenario, baseline, place, position, selection, views, tabs, pane } = moment;
  const details = { baseline: baseline && differences(baseline, scenario), selection, fields: moment.fields };
  const fields = {
    v: VERSION,
    ...extra,
    place,
    step: position === undefined ? "" : formatPosition(position),
    views: views?.join(),
    tabs: tabs?.join(),
    pane,
    d: Object.values(details).some(Boolean) ? await pack(details) : "",
    s: await pack(scenario),
  };
  const given = Object.entries(fields).filter((field): field is [string, string] => Boolean(field[1]));
  return `#${new URLSearchParams(given)}`.replaceAll("%2C", ",");
}

export function readFragment(fragment: string): URLSearchParams {
  const fields = new URLSearchParams(fragment.slice(1));
  const version = fields.get("v") ?? VERSION;
  if (version !== VERSION)
    throw new Error(`this link has version ${version}, and this Planscope reads version ${VERSION}`);
  return fields;
}

/** The parameters of a link that can be written by hand. Those that it lacks are left out. */
export function placeIn(fields: URLSearchParams): Omit<Moment, "scenario"> {
  const [place, step] = [fields.get("place"), fields.get("step")];
  const parts = {
    place: place ? parsePlace(place) : undefined,
    position: step ? parsePosition(step) : undefined,
    views: parseNames(fields.get("views")),
    tabs: parseNames(fields.get("tabs")),
    pane: fields.get("pane") ?? undefined,
  };
  return Object.fromEntries(Object.entries(parts).filter(([, part]) => part !== undefined));
}
