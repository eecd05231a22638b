import { signal } from "@preact/signals";
import { Records } from "../../../state/records";
import { readPreference, savePreference, smallStore } from "../../../state/storage";

export const KINDS = {
  estimate: "Estimate this join",
  pair: "Name the next pair",
  memo: "Fill in the memo",
  filter: "May this filter move?",
  beat: "Beat the optimizer",
};
export type Kind = keyof typeof KINDS;
export const ALL_KINDS = Object.keys(KINDS) as Kind[];
export const MAX_EACH = 10;

export interface SheetPlan {
  seed: number;
  kinds: Kind[];
  /** How many of each kind. */
  each: number;
}

export interface Attempt {
  answers: string[];
  verdict?: { right: boolean[]; comment?: string };
  revealed?: boolean;
}

/** A set of exercises, and the reader's answers, which the browser keeps. */
export class Sheet {
  readonly plan = signal<SheetPlan>({ seed: 1, kinds: ALL_KINDS, each: 1 });
  /** By the exercise's id, which holds its seed. */
  readonly attempts = new Records<Attempt>(smallStore, "attempt/");

  /** Comes back to the answers, and to the set that was chosen last. */
  constructor() {
    void this.attempts.refresh();
    this.read(new URLSearchParams(readPreference("exercises")));
  }

  choose(plan: SheetPlan): void {
    this.plan.value = plan;
    savePreference("exercises", String(new URLSearchParams(this.fields)));
  }

  get fields(): Record<string, string> {
    const { seed, kinds, each } = this.plan.value;
    return { tool: "exercises", seed: String(seed), kinds: kinds.join(), each: String(each) };
  }

  read(fields: URLSearchParams): void {
    if (!fields.has("seed")) return;
    const [seed, each] = [Number(fields.get("seed")), Number(fields.get("each") ?? 1)];
    const names = fields.get("kinds")?.split(",").filter(Boolean) ?? ALL_KINDS;
    const kinds = ALL_KINDS.filter((kind) => names.includes(kind));
    const isCount = Number.isInteger(each) && each >= 1 && each <= MAX_EACH;
    if (!Number.isSafeInteger(seed) || !isCount || kinds.length < names.length) {
      throw new Error(
        `a set of exercises has a whole seed, 1 to ${MAX_EACH} of each kind, and kinds among ${ALL_KINDS.join(", ")}`,
      );
    }
    this.choose({ seed, kinds, each });
  }
}
