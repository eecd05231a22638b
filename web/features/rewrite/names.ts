export const spaced = (name: string) => name.replaceAll("_", " ");

/** Whether every word of `search` occurs in `texts`. An underscore is as good as a space. */
export function matches(search: string, texts: (string | null)[]): boolean {
  const all = spaced(texts.join(" ")).toLowerCase();
  return spaced(search)
    .toLowerCase()
    .split(/\s+/)
    .every((word) => all.includes(word));
}
