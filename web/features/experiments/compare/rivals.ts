// The scenarios that the open one can be compared with.

import { useMemo } from "preact/hooks";
import * as v from "valibot";
import type { Scenario } from "../../../generated";
import { field } from "../../../state/field";
import { useEngine, useField, useSession } from "../../../state/hooks";

export interface Rival {
  /** Its name in links. */
  id: string;
  name: string;
  scenario: Scenario;
}

/** The engine checks the rest of a scenario when it plans it. */
const SCENARIO = v.custom<Scenario>((value) => v.is(v.object({ version: v.number() }), value));

/** Scenarios that the user has set aside, or read from files, the latest first. */
export const PINNED = field(
  "compare.pinned",
  v.array(v.object({ name: v.string(), scenario: SCENARIO })),
  [],
  {
    lasting: true,
    holds: (pinned) =>
      pinned[0] && `what you kept to compare with (${pinned.map(({ name }) => name).join(", ")})`,
    inUse: (pinned, { "compare.with": picked }) =>
      picked ? pinned.filter(({ name }) => pinnedId(name) === picked) : pinned.slice(0, 1),
  },
);
export const RIVAL = field("compare.with", v.string(), "", { lasting: true });

export const pinnedId = (name: string) => `pinned ${name}`;

export function useRivals(own: Scenario): Rival[] {
  const baseline = useSession().baseline.value;
  const [pinned] = useField(PINNED);
  const profiles = useEngine("profiles").value;
  return useMemo(() => {
    const rivals = pinned.map((each) => ({ ...each, id: pinnedId(each.name) }));
    const edits = ({ statistics, cardinalities, settings }: Scenario) =>
      JSON.stringify([statistics, cardinalities, settings]);
    if (edits(baseline) !== edits(own)) {
      const { statistics, truth, cardinalities, settings } = baseline;
      const scenario = { ...own, statistics, truth, cardinalities, settings };
      rivals.push({ id: "unedited", name: "Without my edits", scenario });
    }
    for (const { name, title } of profiles ?? []) {
      if (name === (own.profile ?? "default")) continue;
      rivals.push({ id: `profile ${name}`, name: `Profile ${title}`, scenario: { ...own, profile: name } });
    }
    return rivals;
  }, [own, baseline, profiles, pinned]);
}
