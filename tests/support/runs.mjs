// What tests ask of a run, and of its answers.

import assert from "node:assert/strict";

/** Plans a scenario, reads something of the run, and frees it. */
export function using(engine, scenario, read) {
  const run = engine.optimize(scenario);
  try {
    return read(run);
  } finally {
    run.free();
  }
}

export const rowsOf = (engine, scenario) => using(engine, scenario, (run) => run.execute().rows);

export const explained = (engine, scenario) => using(engine, scenario, (run) => run.explain());

/** Every operator of a plan, parents first. */
export const operators = (node) => [node, ...node.children.flatMap(operators)];

export const operatorNames = (plan) => operators(plan).map(({ op }) => op);

/** `tolerance` is a share of `expected`. */
export function near(actual, expected, { tolerance = 1e-9, what = "" } = {}) {
  assert.ok(Math.abs(actual - expected) <= tolerance * expected, `${what} ${actual} is not ${expected}`);
}

/** The lines of a template string. */
export const lines = (text) => text.trim().split(/\n\s*/);
