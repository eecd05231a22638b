// npm runs this when it packs the project or installs it from a git URL, which both need a build,
// and after an install in the checkout itself, which does not.

import { relative } from "node:path";
import { root, run } from "./shell.mjs";

const inCheckout = !relative(root, process.env.INIT_CWD ?? root).startsWith("..");
if (!inCheckout || ["pack", "publish"].includes(process.env.npm_command))
  run("node", "scripts/build.mjs", "dist");
