#!/usr/bin/env node
// `npx planscope [--port N]`: serves the built page.

import { parseArgs } from "node:util";
import { serve } from "./serve.mjs";

const USAGE = "usage: planscope [--port N]\nServes the Planscope page on this machine.";
// The browser keeps saved work for each port, so the default does not change.
const DEFAULT_PORT = 4747;

try {
  const { values } = parseArgs({
    options: { port: { type: "string" }, help: { type: "boolean", short: "h" } },
  });
  if (values.help) {
    console.log(USAGE);
  } else {
    const { url } = await serve({ port: Number(values.port ?? DEFAULT_PORT) });
    console.log(`Planscope is at ${url} (Ctrl+C stops it)`);
  }
} catch (error) {
  if (error.code === "EADDRINUSE")
    console.error(`Port ${error.port} is in use: choose another with --port N.`);
  else console.error(`${error.message}\n${USAGE}`);
  process.exitCode = 1;
}
