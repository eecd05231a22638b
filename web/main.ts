// The page's first script. It is small, so that the engine warms up while the rest is fetched and read.

import { planner } from "./engine/planner";
import { firstScreen } from "./features/start/first-screen";

const { scenario } = firstScreen;
const run = { owner: 0, generation: 0, scenario };
// What the first screen will ask. The answers are thrown away.
const twoPlans = { parameter: "correlation(users.city, users.age)", target: "belief" };
for (const [method, args] of Object.entries({ outline: [], knobs: [], twoPlans: [twoPlans] }))
  planner.foreground.ask({ run, method, args, settle() {} });
planner.foreground.ask({ method: "likelyNumbers", args: [scenario], settle() {} });

import("./page");
