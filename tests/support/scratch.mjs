// Files that last as long as the process.

import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export const scratch = mkdtempSync(join(tmpdir(), "planscope-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

/** Writes text, bytes, or an object as JSON, and returns the path. */
export function scratchFile(name, content) {
  const isRaw = typeof content === "string" || content instanceof Uint8Array;
  writeFileSync(join(scratch, name), isRaw ? content : JSON.stringify(content, null, 2));
  return join(scratch, name);
}
