// A moment as a URL fragment: `#v=1&step=search.4&views=graph,memo&s=<the scenario, deflated>`.

import type { Stage } from "../generated";
import type { Position } from "./position";
import type { Moment } from "./session";

const VERSION = "1";
/** Mail and chat programs cut or refuse addresses much longer than this. */
export const MAX_LINK_LENGTH = 32_000;
const MAX_INFLATED = 16 * 2 ** 20;
const STAGES: Stage[] = ["bind", "rewrite", "fork", "search", "finish", "run"];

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

/** `extra` holds other features' parameters, such as a lesson's name. */
export async function toFragment(
  { scenario, position, views, tabs }: Moment,
  extra: Record<string, string> = {},
): Promise<string> {
  const fields = {
    v: VERSION,
    ...extra,
    step: position === undefined ? "" : formatPosition(position),
    views: views?.join(),
    tabs: tabs?.join(),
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

/** Everything in a link but its scenario. */
export function placeIn(fields: URLSearchParams): Omit<Moment, "scenario"> {
  const step = fields.get("step");
  return {
    position: step ? parsePosition(step) : undefined,
    views: parseNames(fields.get("views")),
    tabs: parseNames(fields.get("tabs")),
  };
}
