// The page's first script. It is small, so that the engine warms up while the rest is fetched and read.

import { planner } from "./engine/planner";
import { firstScreen } from "./features/start/first-screen";

const run = { owner: 0, generation: 0, scenario: firstScreen.scenario };
// Any step of the search will do: the answers are thrown away.
const step = 39;
const calls = {
  outline: [],
  step: [step],
  searchAt: [step],
  whyAt: [step],
  knobs: [],
  beliefs: [],
};
for (const [method, args] of Object.entries(calls))
  planner.foreground.ask({ run, method, args, settle() {} });

import("./page");
