// The three questions that a suite can ask. A judge has:
//
//   measures  what is counted. Each is `{ title, holds }`, and is counted among the results that `among` keeps.
//   judge     the result of one case, given a function from `{ before, query }` to our plan. Its
//             `verdict` is a sentence, and its `trees` are what `--show` draws.
//   notes     sentences to print below the counts.

import { findFlip, spell } from "../flip.mjs";
import { PEER } from "../server/servers.mjs";
import {
  childrenOf,
  differenceOf,
  firstCostOff,
  indexesOf,
  isCostClose,
  isSameButForAliases,
} from "./plans.mjs";

const FLIP_TOLERANCE = 0.05;

const percentOff = (expected, actual) =>
  `${actual < expected ? "" : "+"}${(100 * (actual / expected - 1)).toFixed(1)}%`;

const bothTrees = (expected, actual, marked) => [
  ["PostgreSQL", expected, marked?.expected],
  ["Planscope", actual, marked?.actual],
];

function describe({ expected, actual, key }) {
  if (key === "Plans")
    return `inputs: ${childrenOf(expected).length} expected, ours ${childrenOf(actual).length}`;
  return `${key}: ${expected[key]} expected, ours ${actual[key] ?? "missing"}`;
}

export const samePlan = {
  measures: [
    { title: "identical", holds: (result) => result.isIdentical },
    { title: "cost within 2%", among: (result) => result.isIdentical, holds: (result) => result.isClose },
  ],

  async judge(item, planOf) {
    const [expected, actual] = [item.plan, await planOf(item)];
    const difference = differenceOf(expected, actual);
    const isClose = isCostClose(expected, actual);
    const cost = isClose ? "within 2%" : percentOff(expected["Total Cost"], actual["Total Cost"]);
    return {
      isIdentical: !difference,
      isClose,
      isMisnamed: difference && isSameButForAliases(expected, actual),
      verdict: `${difference ? describe(difference) : "identical"}; cost ${cost}`,
      trees: bothTrees(expected, actual, difference ?? firstCostOff(expected, actual)),
    };
  },

  notes(results) {
    const count = results.filter((result) => result.isMisnamed).length;
    return count ? [`Plans that differ only in aliases: ${count}.`] : [];
  },
};

export const sameUse = {
  measures: [{ title: "predicted", holds: (result) => result.isRight }],

  async judge(item, planOf) {
    const actual = await planOf(item);
    const [isUsed, isPredicted] = [item.plan, actual].map((plan) => indexesOf(plan).includes(item.index));
    return {
      isRight: isUsed === isPredicted,
      verdict: `PostgreSQL ${isUsed ? "uses" : "ignores"} the index, and we ${isPredicted ? "use" : "ignore"} it`,
      trees: bothTrees(item.plan, actual, differenceOf(item.plan, actual)),
    };
  },

  notes(results) {
    const used = results.filter(({ item }) => indexesOf(item.plan).includes(item.index));
    const asked = results.map(({ item }) => item.peer).filter(Boolean);
    const right = asked.filter(({ isPredicted, isUsed }) => isPredicted === isUsed);
    return [
      `PostgreSQL uses ${used.length} of these ${results.length} indexes.`,
      asked.length
        ? `${PEER} predicts ${right.length} of ${asked.length} for its own server.`
        : `${PEER} was not installed when this was gathered, so it has no score.`,
    ];
  },
};

export const sameFlip = {
  measures: [{ title: "flip within 5%", holds: (result) => result.isClose }],

  async judge({ sweep, flip, below, plan }, planOf) {
    const ours = await findFlip(sweep, planOf);
    const range = `from ${spell(sweep, sweep.low)} to ${spell(sweep, sweep.high)}`;
    const found = ours.flip ? `at ${spell(sweep, ours.flip)} (${percentOff(flip, ours.flip)})` : "nowhere";
    return {
      isClose: ours.flip !== undefined && Math.abs(ours.flip - flip) <= FLIP_TOLERANCE * flip,
      verdict: `${range}, PostgreSQL flips at ${spell(sweep, flip)}, and we ${found}`,
      trees: [
        ["PostgreSQL, below its flip", below],
        ["PostgreSQL, above it", plan],
        [ours.flip ? "Planscope, below its flip" : "Planscope, at the low end", ours.below],
        [ours.flip ? "Planscope, above it" : "Planscope, at the high end", ours.above],
      ],
    };
  },

  notes: () => [],
};
