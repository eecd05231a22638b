// When two plans, as nodes of EXPLAIN's JSON, count as identical.

const KEYS = [
  "Node Type",
  "Strategy",
  "Partial Mode",
  "Join Type",
  "Parallel Aware",
  "Workers Planned",
  "Relation Name",
  "Alias",
  "Index Name",
  "Scan Direction",
];
const COST_TOLERANCE = 0.02;

/** SubPlans and InitPlans are among them. */
export const childrenOf = (node) => node.Plans ?? [];

/** The first pair of nodes that differ, as `{ expected, actual, key }`, or undefined if none do. */
export function differenceOf(expected, actual, keys = KEYS) {
  const key = keys.find((it) => it in expected && expected[it] !== actual[it]);
  if (key) return { expected, actual, key };
  if (childrenOf(expected).length !== childrenOf(actual).length) return { expected, actual, key: "Plans" };
  return childrenOf(expected)
    .map((child, i) => differenceOf(child, actual.Plans[i], keys))
    .find(Boolean);
}

/** Whether they would be identical with other aliases, such as `orders_1` for `orders`. */
export const isSameButForAliases = (expected, actual) =>
  !differenceOf(
    expected,
    actual,
    KEYS.filter((key) => key !== "Alias"),
  );

export const isCostClose = (expected, actual) =>
  Math.abs(actual["Total Cost"] - expected["Total Cost"]) <= COST_TOLERANCE * expected["Total Cost"];

/** Of identical plans, the first pair of nodes whose cost is off although their inputs' costs are not. */
export function firstCostOff(expected, actual) {
  const below = childrenOf(expected).map((child, i) => firstCostOff(child, actual.Plans[i]));
  return below.find(Boolean) ?? (isCostClose(expected, actual) ? undefined : { expected, actual });
}

export const indexesOf = (node) => [node["Index Name"] ?? [], ...childrenOf(node).map(indexesOf)].flat();
