// What a reload must bring back. The browser's history would lose it when the address changes during the reload.

import type { Moment } from "../state/moment";
import type { Session } from "../state/session";

const KEY = "planscope.reload";
/** So many undo steps outlast a reload. */
const KEPT_STEPS = 30;

export interface Kept {
  moment: Moment;
  past?: Moment[];
  future?: Moment[];
}

/** Frames share their tab's storage, so only the outermost page uses it. */
const isOutermost = () => window === top;

function store(kept: Kept): boolean {
  try {
    sessionStorage.removeItem(KEY);
    sessionStorage.setItem(KEY, JSON.stringify(kept));
    return true;
  } catch {
    return false;
  }
}

/** If there is no room for the undo steps, the document is kept alone. Failing that, the history has it. */
export function keepForReload({ moment, history: { past, future } }: Session): void {
  const steps = { past: past.peek().slice(-KEPT_STEPS), future: future.peek().slice(-KEPT_STEPS) };
  if (isOutermost() && !store({ moment, ...steps })) store({ moment });
}

/** Nothing, unless the page has just been reloaded. */
export function keptForReload(): Kept | null {
  const [arrival] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  if (!isOutermost() || arrival?.type !== "reload") return null;
  try {
    const text = sessionStorage.getItem(KEY);
    sessionStorage.removeItem(KEY);
    return JSON.parse(text ?? "null");
  } catch {
    return null;
  }
}
