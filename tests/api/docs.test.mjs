// The docs point at files that exist, and the tour's query does what the tour says.

import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { load } from "planscope";

const at = (path) => new URL(`../../${path}`, import.meta.url);
const read = (url) => readFileSync(url, "utf8");
const pages = ["README.md", "CHANGELOG.md", ...readdirSync(at("docs")).map((name) => `docs/${name}`)];

const anchors = (text) =>
  [...text.matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

test("every link in the docs leads somewhere", () => {
  for (const page of pages.filter((name) => name.endsWith(".md"))) {
    const prose = read(at(page)).replace(/^( *)(`{3,}).*?^\1\2$/gms, "");
    for (const [, path, anchor] of prose
      .replace(/`[^`]*\]\([^`]*`/g, "")
      .matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)) {
      const target = new URL(path, at(page));
      assert.ok(existsSync(target), `${page} links to ${path}`);
      if (anchor) assert.ok(anchors(read(target)).includes(anchor), `${page} links to ${path}#${anchor}`);
    }
  }
});

test("the tour's pairs cost what its table says, at the step that it names", async () => {
  const run = (await load()).optimize(read(at("examples/tour.json")));
  const table = [...read(at("docs/architecture.md")).matchAll(/ \| (\d+) \| (keeps|drops) it \|/g)];
  const judged = [...run.steps()].filter(({ kind, pair }) => kind === "memo" && pair);
  assert.deepEqual(
    judged.map(({ cost, verdict }) => [Math.round(cost), verdict === "rejected" ? "drops" : "keeps"]),
    table.map(([, cost, fate]) => [Number(cost), fate]),
  );
  assert.match(read(at("docs/architecture.md")), new RegExp(`For step ${judged[3].index} `));
  run.free();
});
