const MAX_FRAGMENTS = 500;

/** `fork search.2-4 30-31` is `fork search.2 search.3 search.4 30 31`. */
export function expandSteps(text: string): string[] {
  return (text.match(/[^\s,]+/g) ?? []).flatMap((item) => {
    const [, stage = "", from, to] = /^([a-z]+\.)?(\d+)-(\d+)$/.exec(item) ?? [];
    if (from === undefined) return [item];
    const length = Number(to) - Number(from) + 1;
    if (length < 1 || length > MAX_FRAGMENTS)
      throw new Error(`the range ${item} must hold 1 to ${MAX_FRAGMENTS} steps`);
    return Array.from({ length }, (_, index) => stage + (Number(from) + index));
  });
}
