// npm run bench [NAME…]: runs every *.bench.mjs here, or those whose name has one of the words.
// Each runs in a process of its own, so that one's heap and compiled code do not touch the next.

import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { cpus } from "node:os";
import { fileURLToPath } from "node:url";

const folder = fileURLToPath(new URL(".", import.meta.url));
const words = process.argv.slice(2);
const all = readdirSync(folder).filter((file) => file.endsWith(".bench.mjs"));
const chosen = all.filter((file) => words.length === 0 || words.some((word) => file.includes(word)));
if (chosen.length === 0) {
  console.error(`No benchmark matches. There are: ${all.join(", ")}`);
  process.exit(2);
}

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}`);
for (const file of chosen.sort()) {
  if (spawnSync(process.execPath, [folder + file], { stdio: "inherit" }).status !== 0) process.exitCode = 1;
}
