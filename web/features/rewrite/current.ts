import { useSession } from "../../state/hooks";

/** The position of the pass that the step belongs to; -1 before the first pass and after the last. */
export function useCurrentPass(): number {
  const { planned, step } = useSession();
  const passes = planned.value?.outline.passes ?? [];
  return passes.findIndex(({ first, last }) => first <= step.value && step.value <= last);
}

export const spaced = (name: string) => name.replaceAll("_", " ");

/** Whether every word of `search` occurs in `texts`. An underscore is as good as a space. */
export function matches(search: string, texts: (string | null)[]): boolean {
  const all = spaced(texts.join(" ")).toLowerCase();
  return spaced(search)
    .toLowerCase()
    .split(/\s+/)
    .every((word) => all.includes(word));
}
