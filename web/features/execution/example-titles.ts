import type { DatasetQuery } from "../../generated";

export const DATASET_TITLES: Record<string, string> = { shop: "Shop", tpch: "TPC-H", movies: "Movies" };

/** What a dataset's query is called among that dataset's, and on its own. TPC-H's are known by their numbers. */
export function exampleTitles(
  dataset: string,
  { name, title }: DatasetQuery,
): { short: string; full: string } {
  const group = DATASET_TITLES[dataset] ?? dataset;
  if (dataset !== "tpch") return { short: title, full: `${group}: ${title}` };
  const short = `${name.toUpperCase()}: ${title}`;
  return { short, full: `${group} ${short}` };
}
