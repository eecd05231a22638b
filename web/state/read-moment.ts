// Checks a document that comes from outside. Its scenario is read by the engine.

import * as v from "valibot";
import { readScenario } from "../engine/text";
import { checkFields } from "./field";
import { placeIn, unpack } from "./link";
import { type Moment, PLACES } from "./moment";
import { STAGES } from "./position";

const count = v.pipe(v.number(), v.integer(), v.minValue(0));
const names = v.optional(v.array(v.string()));

export const MOMENT = v.object({
  scenario: v.looseObject({}),
  baseline: v.optional(v.looseObject({})),
  place: v.optional(v.picklist(PLACES)),
  position: v.optional(v.union([count, v.object({ stage: v.picklist(STAGES), offset: v.optional(count) })])),
  selection: v.optional(v.object({ relations: names, node: v.optional(count) })),
  views: names,
  tabs: names,
  pane: v.optional(v.string()),
  fields: v.optional(v.record(v.string(), v.unknown())),
});

/** A moment from outside, such as a link's or a saved talk's. If it is none, the error names the part at fault. */
export async function readMoment(json: unknown): Promise<Moment> {
  const result = v.safeParse(MOMENT, json);
  if (!result.success) {
    const [issue] = result.issues;
    throw new Error(`“${v.getDotPath(issue) ?? "moment"}” cannot be read: ${issue.message}`);
  }
  const { scenario, baseline, ...rest } = result.output;
  checkFields(rest.fields);
  return {
    ...rest,
    scenario: await readScenario(JSON.stringify(scenario)),
    baseline: baseline && (await readScenario(JSON.stringify(baseline))),
  };
}

function withDifferences(scenario: object, differing: object) {
  const parts = Object.entries({ ...scenario, ...differing });
  return Object.fromEntries(parts.filter(([, part]) => part !== null));
}

async function unpackJson(packed: string) {
  const text = await unpack(packed);
  try {
    return JSON.parse(text);
  } catch {
    throw new Error("this link is damaged: what it holds is not JSON");
  }
}

/** The document of a link that holds its scenario. */
export async function momentIn(fields: URLSearchParams): Promise<Moment> {
  const scenario = await unpackJson(fields.get("s") ?? "");
  const details = fields.has("d") ? await unpackJson(fields.get("d") ?? "") : {};
  const baseline = details?.baseline && withDifferences(scenario, details.baseline);
  return readMoment({ ...details, ...placeIn(fields), scenario, baseline });
}
