// The package's TypeScript declarations, in `pkg/types`.

import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { root, run } from "./shell.mjs";

const PUBLIC = /^(api|generated|element[\\/]index).*\.d\.ts$/;

export function writeDeclarations() {
  const [all, published] = [join(root, "target/declarations"), join(root, "pkg/types")];
  for (const directory of [all, published]) rmSync(directory, { recursive: true, force: true });
  const emit = ["--noEmit", "false", "--noCheck", "--declaration", "--emitDeclarationOnly"];
  run("npx", "tsc", ...emit, "--rootDir", "web", "--outDir", "target/declarations");
  cpSync(join(root, "web/generated/wasm/planscope.d.ts"), join(all, "generated/wasm/planscope.d.ts"));

  for (const file of readdirSync(all, { recursive: true }).filter((name) => PUBLIC.test(name))) {
    // Node's module resolution, unlike a bundler's, needs whole file names.
    const text = readFileSync(join(all, file), "utf8").replace(
      /((?:from |import\(|module )["'])(\.[^"']*)/g,
      (_, lead, path) => {
        const isFile = existsSync(join(all, dirname(file), `${path}.d.ts`));
        return `${lead}${path}${isFile ? "" : "/index"}.js`;
      },
    );
    mkdirSync(dirname(join(published, file)), { recursive: true });
    writeFileSync(join(published, file), text);
  }
}
