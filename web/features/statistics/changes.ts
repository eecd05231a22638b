// How the scenario differs from the one that was opened.

import { useComputed } from "@preact/signals";
import type { Change } from "../../generated";
import { useEngine, useRun, useSession } from "../../state/hooks";

export interface Changes {
  /** They can be reset. */
  edits: Change[];
  /** They do not fit the schema or the query just now. */
  setAside: Change[];
  /** Nothing can be planned until they are gone. */
  malformed: Change[];
}

const NONE: Change[] = [];

/** A scenario that cannot be planned has no run to ask. Its edits are listed all the same, as one may be to blame. */
function useUnplanned() {
  const session = useSession();
  const broken = useComputed(() => session.error.value && session.scenario.value).value;
  const baseline = session.baseline.value;
  const all = useEngine(broken && "changes", broken ?? baseline, baseline).value ?? NONE;
  const isEdited = useComputed(() => session.scenario.value !== session.baseline.value).value;
  const unplanned = broken && {
    edits: all.filter(({ problem }) => !problem),
    setAside: NONE,
    malformed: all.filter(({ problem }) => problem),
  };
  return { unplanned, baseline, asksRun: isEdited && !broken };
}

export function useChanges(): Changes {
  const { unplanned, baseline, asksRun } = useUnplanned();
  const edits = useRun(asksRun && "changes", baseline).value ?? NONE;
  const setAside = useRun("setAside").value ?? NONE;
  return unplanned ?? { edits, setAside, malformed: NONE };
}

/** Their numbers alone, which cost a drag next to nothing. */
export function useChangeCounts(): { edits: number; setAside: number } {
  const { unplanned, baseline, asksRun } = useUnplanned();
  const edits = useRun(asksRun && "changeCount", baseline).value ?? 0;
  const setAside = useRun("setAside").value?.length ?? 0;
  return unplanned ? { edits: unplanned.edits.length, setAside: 0 } : { edits, setAside };
}

/** The parameters of the beliefs that were edited, a line each. As text it stays the same while a number moves. */
export const editedNumbers = ({ edits }: Changes) =>
  edits.map(({ parameter, target }) => (target === "belief" ? `\n${parameter}\n` : "")).join("");

export const isAmong = (edited: string, { parameter }: { parameter: string }) =>
  edited.includes(`\n${parameter}\n`);
