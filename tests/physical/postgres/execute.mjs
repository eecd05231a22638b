// Running a program without blocking, so that Ctrl+C is heard and the server can be stopped.

import { execFile } from "node:child_process";
import { basename } from "node:path";

/** What a program prints. It throws what the program complained of, if that fails. */
export function execute(program, args, { input = "", ...options } = {}) {
  return new Promise((resolve, reject) => {
    const child = execFile(program, args, { maxBuffer: 1 << 29, ...options }, (error, stdout, stderr) => {
      if (!error) return resolve(stdout);
      const reason = error.killed
        ? "took too long"
        : stderr.trim() || `failed (${error.signal ?? error.code})`;
      reject(new Error(`${basename(program)}: ${reason}`));
    });
    // A program that stops reading early says why in its exit.
    child.stdin.on("error", () => {});
    child.stdin.end(input);
  });
}
