// Sets up whatever is missing, builds, and serves the page.

import { run } from "./shell.mjs";

run("node", "scripts/build.mjs", "dist", "--no-types");
await import("./planscope.mjs");
