import { readdirSync, readFileSync } from "node:fs";
import { inflateRawSync } from "node:zlib";
import { describeFault, legibilityFaults } from "./legibility.mjs";
import { caption, chooseTool, editor, expect, goToPlace, open, saved, settled, test, view } from "./page.mjs";

/** For each lesson, how the right predictions begin. The text that follows each one takes it for granted. */
const ANSWERS = {
  plans: ["It becomes a join", "A nested loop, which"],
  pushdown: ["It makes the join", "No, it must stay", "Yes, fewer rows would"],
  "pass-order": ["The rows would be", "One."],
  subqueries: ["No, an ordinary join", "No.", "No, it admits fewer."],
  fork: ["It will cost the", "As many."],
  "search-size": ["More."],
  dphyp: ["C with D", "B ⋈ (C ⋈", "No, it joins two"],
  hyperedges: ["Fewer.", "No.", "Yes."],
  cliffs: ["No.", "No.", "No."],
  estimates: ["Far less."],
  correlation: ["Now orders with items.", "Too low."],
  skew: ["too high.", "No, there are many"],
  histograms: ["too high.", "No.", "The flat guess's."],
  "eager-aggregation": ["No.", "Fewer.", "Yes.", "Only one."],
  "bloom-filters": ["They fall.", "Nothing."],
  "predicate-transfer": ["No.", "None."],
  "estimates-or-search": ["The greedy search's."],
  "system-r": ["The scan.", "Yes.", "No."],
  "build-side": ["No.", "orders"],
  "graph-patterns": ["At c, against them.", "No."],
  "ignored-index": ["No, it reads", "No, it uses", "No."],
  "nested-loop": ["Far fewer.", "No, it takes", "Yes."],
};

const lessons = readdirSync(new URL("../../lessons", import.meta.url)).map((file) =>
  file.replace(/^\d+-|\.md$/g, ""),
);

test.use({ reducedMotion: "reduce" });

async function expectSound(page, where) {
  await settled(page);
  expect(await page.getByRole("alert").allTextContents(), where).toEqual([]);
  expect(await page.locator(".notice.problem").allTextContents(), where).toEqual([]);
}

/** The views and controls that a lesson may name in bold. */
const CONTROLS = /^(Query|Statistics|Why|Changes|Lattice|Filters|Play|Profile|Tell the optimizer)$/;

/** A picture and at most two companions, all legible, with every control that the text names in sight. */
async function expectStaged(page, text, where) {
  await expectSound(page, where);
  const count = await page.locator(".view h2").count();
  expect(count >= 1 && count <= 3, `${where} shows ${count} views`).toBe(true);
  expect((await legibilityFaults(page)).map(describeFault), where).toEqual([]);
  for (const name of await text.locator("strong", { hasText: CONTROLS }).allTextContents()) {
    const control = page.locator(".header, .main").locator("h2, button", { hasText: new RegExp(`^${name}`) });
    await expect(control.first(), `${name} in ${where}`).toBeInViewport();
  }
}

for (const name of lessons) {
  test(`the lesson on ${name}`, async ({ page }) => {
    await open(page, undefined, `lesson=${name}`);
    const lesson = page.getByRole("region", { name: "Lesson" });
    const right = [];
    for (;;) {
      const title = await lesson.locator("h3").textContent();
      await expectStaged(page, lesson, title);
      const choices = lesson.locator(".choices button");
      if ((await choices.count()) > 0) {
        await choices.first().click();
        await expect(lesson.locator(".choices .role-kept")).toHaveCount(1);
        right.push(await lesson.locator(".choices .role-kept").textContent());
        await expectStaged(page, lesson.locator(".stack"), `the answer in ${title}`);
      }
      for (const link of await lesson.locator(".lesson-link").all()) {
        await link.click();
        await expectSound(page, await link.textContent());
        await expect(page.getByRole("dialog")).toHaveCount(0);
      }
      await expectSound(page, title);
      expect(
        (await lesson.locator(".fact").allTextContents()).filter((fact) => /…|NaN|∞/.test(fact)),
      ).toEqual([]);
      const next = lesson.getByRole("button", { name: "Next", exact: true });
      if ((await next.count()) === 0) break;
      await next.click();
      await expect(lesson.locator("h3")).not.toHaveText(title);
    }
    expect(right.map((text, index) => text.slice(0, ANSWERS[name]?.[index]?.length))).toEqual(ANSWERS[name]);
  });
}

test("a teacher's own lesson opens, stays text, names its mistakes and survives a reload", async ({
  page,
}) => {
  const markdown = [
    "# Mine",
    "```json a",
    '{ "graph": { "relations": { "A": 200, "B": 50 }, "edges": [{ "between": ["A", "B"], "selectivity": 0.01 }] } }',
    "```",
    "##\u00a0One {a&step=fork&show=query}",
    "It costs {{a.cost}}. <img src=x onerror=alert(1)> [x](javascript:alert(1)) {{b.cost}}",
  ].join("\r\n");
  await open(page, undefined, "tool=lessons");
  await page
    .locator("input[accept='.md,.txt']")
    .setInputFiles({ name: "mine.md", mimeType: "text/markdown", buffer: Buffer.from(`\uFEFF${markdown}`) });
  const lesson = page.getByRole("region", { name: "Lesson" });
  await expect(lesson).toContainText("It costs 100. <img src=x");
  await expect(lesson.locator("img, a")).toHaveCount(0);
  await expect(lesson.getByRole("alert")).toContainText("no scenario “b”");
  await expect(view(page, "query")).toContainText("FROM A");
  await page.waitForURL(/d=/);
  await page.reload();
  await expect(lesson).toContainText("It costs 100.");
});

const lessonOf = (page) => page.getByRole("region", { name: "Lesson" });
const press = async (page, name) => {
  await page.getByRole("button", { name, exact: true }).click();
  await settled(page);
};

async function openOwn(page, markdown) {
  await goToPlace(page, "Learn");
  await page
    .locator("input[accept='.md,.txt']")
    .setInputFiles({ name: "mine.md", mimeType: "text/markdown", buffer: Buffer.from(markdown) });
  await settled(page);
}

const ownLesson = (query, heading, text) =>
  ["# Mine", "```json a", JSON.stringify({ dataset: "shop", query }), "```", `## ${heading}`, text].join(
    "\n",
  );

test("an edited lesson of one's own opens with its new query, and Share sends that on", async ({
  page,
  context,
}) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  const of = (table) =>
    ownLesson(
      `SELECT * FROM ${table}`,
      "One {a&step=bind}",
      'The editor reads {{a.operators("Scan").0.table}}.',
    );
  await open(page);
  await openOwn(page, of("users"));
  await expect(editor(page)).toHaveText("SELECT * FROM users");
  await page.waitForTimeout(1000);
  await openOwn(page, of("orders"));
  await expect(editor(page)).toHaveText("SELECT * FROM orders");
  await expect(lessonOf(page)).toContainText("The editor reads orders.");

  await press(page, "Share");
  await page.getByRole("button", { name: "Copy link" }).click();
  const other = await context.newPage();
  await other.goto(await page.evaluate(() => navigator.clipboard.readText()));
  await expect(editor(other)).toHaveText("SELECT * FROM orders");
  await expect(lessonOf(other)).toContainText("The editor reads orders.");
});

test("a section and its views are one undo step, and a prediction outlasts a reload", async ({ page }) => {
  await open(page, undefined, "lesson=dphyp");
  const lesson = lessonOf(page);
  await press(page, "Next");
  await press(page, "A with B");
  await press(page, "Next");
  await expect(lesson.locator("h3")).toHaveText("The first contest");
  await expect(view(page, "dphyp")).toHaveCount(0);

  await page.keyboard.press("Control+z");
  await expect(lesson.locator("h3")).toHaveText("Where it starts");
  await expect(view(page, "dphyp")).toBeVisible();
  await page.keyboard.press("ArrowRight");
  await settled(page);
  const sentence = await caption(page).textContent();
  await page.reload();
  await expect(caption(page)).toHaveText(sentence);
  await expect(lesson.locator(".choices .role-bad")).toHaveText("A with B");
  await expect(lesson).toContainText("It turns out otherwise.");

  await press(page, "Show again");
  await expect(caption(page)).not.toHaveText(sentence);
  await press(page, "Close the lesson");
  await expect(lesson).toHaveCount(0);
  await page.goBack();
  await expect(lesson.locator("h3")).toHaveText("Where it starts");
});

test("a prediction shows how it turns out, and one Undo takes back both", async ({ page }) => {
  await open(page, undefined, "lesson=plans&part=3");
  await press(page, "A hash join, as before.");
  await expect(view(page, "plan")).toContainText("NestedLoopJoin");
  await expect(lessonOf(page).locator("[aria-current]")).toHaveText("the plan compares every pair");
  await page.keyboard.press("Control+z");
  await expect(view(page, "plan")).toContainText("HashJoin");
  await expect(lessonOf(page).locator("[aria-pressed=true]")).toHaveCount(0);
});

test("what a lesson asks the reader to change has the effect that it promises", async ({ page }) => {
  await open(page, undefined, "lesson=plans&part=3");
  await press(page, "A hash join, as before.");
  await editor(page).fill("SELECT count(*) FROM users a, users b WHERE a.id = b.id");
  await expect(view(page, "plan")).toContainText("HashJoin");

  await open(page, undefined, "lesson=histograms&part=4");
  await expect(caption(page)).toContainText("customer ⋈ orders");
  await view(page, "why").getByRole("spinbutton").first().focus();
  for (let times = 0; times < 5; times++) {
    await page.keyboard.press("Shift+ArrowRight");
    await settled(page);
  }
  await expect(caption(page)).toContainText("customer ⋈ nation");

  await open(page, undefined, "lesson=cliffs&part=2");
  await press(page, "No.");
  await lessonOf(page).getByRole("button", { name: "Settings" }).click();
  const budget = page.getByRole("textbox", { name: "search.pairBudget" });
  await expect(budget).toBeInViewport();
  await budget.fill("50k");
  await budget.press("Enter");
  // A clique of n tables has (3ⁿ − 2ⁿ⁺¹ + 1) / 2 pairs.
  await expect(caption(page)).toContainText("After 28,501 pairs");
});

test("Escape closes the meaning of a term, and leaves the lesson's views", async ({ page }) => {
  await open(page, undefined, "lesson=dphyp");
  await lessonOf(page).locator(".term").first().hover();
  await expect(page.getByRole("tooltip")).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(page.getByRole("tooltip")).toHaveCount(0);
  await settled(page);
  await expect(page.locator(".view h2")).toHaveCount(2);
});

test("a lesson that names no views shows those that its text speaks of", async ({ page }) => {
  const query = "SELECT * FROM users, orders WHERE users.id = user_id AND city = 7 AND age = 30";
  const sections = [
    "Drag the slider.",
    "## Two {a&step=search}",
    "Look in **Statistics**.",
    "## Three {b}",
    "Text.",
  ];
  await open(page);
  await openOwn(page, ownLesson(query, "One {a&step=search}", sections.join("\n")));
  await expect(view(page, "correlation").getByRole("slider")).toBeVisible();
  await press(page, "Next");
  await expect(view(page, "statistics")).toBeVisible();
  await expect(view(page, "memo")).toBeVisible();
  await press(page, "Next");
  await expect(lessonOf(page).locator("h3")).toHaveText("Three");
  await expect(page.locator(".notice.problem")).toContainText("no scenario “b”");
});

test("a link to a lesson that there is not says so, and lists those that there are", async ({ page }) => {
  await open(page, undefined, "lesson=nope");
  await expect(page.locator(".notice.problem")).toContainText("no lesson “nope”");
  await expect(lessonOf(page)).toHaveCount(0);
  await page.locator("[data-lesson=skew]").click();
  await expect(lessonOf(page).locator("h3")).toHaveText("One popular value");
});

test("a term of art is explained on hover, and the sentence's terms on focus", async ({ page }) => {
  await open(page, undefined, "example=shop&step=search.4");
  const tip = page.getByRole("tooltip");
  await caption(page).locator(".term").first().hover();
  await expect(tip.locator("b")).toHaveCount(1);
  await page.mouse.move(0, 0);
  await expect(tip).toHaveCount(0);

  await view(page, "caption").getByRole("group").focus();
  await page.keyboard.press("Tab");
  await expect(tip.locator("b")).toHaveCount(await caption(page).locator(".term").count());
  await page.keyboard.press("Escape");
  await expect(tip).toHaveCount(0);
});

test("closing a lesson gives back the reader's own work, which its links never hold", async ({ page }) => {
  await open(page, undefined, "example=shop&pane=query");
  await editor(page).fill("SELECT age AS my_secret FROM users");
  await goToPlace(page, "Learn");
  await page.locator("[data-lesson=correlation]").click();
  await lessonOf(page).getByRole("button", { name: "Next" }).click();
  await expect(page).toHaveURL(/views=caption,query,best/);
  const details = new URLSearchParams(page.url().split("#")[1]).get("d");
  expect(inflateRawSync(Buffer.from(details, "base64url")).toString()).not.toContain("my_secret");

  await page.reload();
  await page.getByRole("button", { name: "Close the lesson" }).click();
  await expect(editor(page)).toContainText("my_secret");
  await page.getByRole("button", { name: "Undo", exact: true }).click();
  await expect(lessonOf(page)).toContainText("A university town");
});

test("on a laptop, a lesson's small memo shows every row", async ({ page }) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  for (const name of ["estimates", "correlation"]) {
    await open(page, undefined, `lesson=${name}`);
    const sets = Number.parseInt(await page.locator(".memo-search span").textContent(), 10);
    await expect(page.locator(".memo-row")).toHaveCount(sets);
  }
});

test.describe("on a phone", () => {
  test.use({ hasTouch: true, viewport: { width: 390, height: 844 } });

  for (const name of lessons) {
    test(`each section on ${name} has a view and all its answers in sight`, async ({ page }) => {
      await open(page, undefined, `lesson=${name}`);
      const lesson = lessonOf(page);
      for (;;) {
        const title = await lesson.locator("h3").textContent();
        await settled(page);
        for (const part of await page.locator(".main .view, .choices button").all())
          await expect.soft(part, title).toBeInViewport({ ratio: 0.9, timeout: 500 });
        const next = lesson.getByRole("button", { name: "Next", exact: true });
        if ((await next.count()) === 0) break;
        await next.tap();
        await expect(lesson.locator("h3")).not.toHaveText(title);
      }
    });
  }

  test("a term of art is explained on a tap, inside the screen", async ({ page }) => {
    await open(page, undefined, "lesson=dphyp");
    await caption(page).locator(".term", { hasText: "complement" }).tap();
    await expect(page.getByRole("tooltip")).toContainText("The second half of a pair");
    await expect(page.getByRole("tooltip")).toBeInViewport({ ratio: 1 });
    await lessonOf(page).locator("h3").tap();
    await expect(page.getByRole("tooltip")).toHaveCount(0);
  });
});

const number = (text) => Number(text.replaceAll(",", ""));
const cells = (table) =>
  table
    .locator("tbody tr")
    .evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent)));

async function answer(form, values) {
  for (const [index, value] of values.entries())
    await form.getByRole("textbox").nth(index).fill(String(value));
  await form.getByRole("button", { name: "Check" }).click();
  await expect(form.getByRole("status")).toContainText(/Right|Not yet/);
  return (await form.getByRole("status").textContent()).startsWith("Right");
}

async function exercises(page, kind, each = 3) {
  await open(page, undefined, `tool=exercises&seed=7&kinds=${kind}&each=${each}`);
  await expect(page.locator("form.exercise")).toHaveCount(each);
  return page.locator("form.exercise").all();
}

/** The cheapest tree for a set of a printed problem, by trying every split. */
async function solver(form) {
  const rows = Object.fromEntries(
    (await cells(form.locator("table").first())).map(([name, count]) => [name, number(count)]),
  );
  const edges = (await cells(form.locator("table").last())).map(([ends, selectivity]) => [
    ...ends.split(" – "),
    number(selectivity),
  ]);
  const size = (set) =>
    [
      ...set.map((name) => rows[name]),
      ...edges.filter(([a, b]) => set.includes(a) && set.includes(b)).map((edge) => edge[2]),
    ].reduce((a, b) => a * b);
  function best(set) {
    if (set.length === 1) return { cost: 0, tree: set[0] };
    let found = { cost: Infinity };
    for (let mask = 1; mask < 2 ** set.length - 1; mask++) {
      const [left, right] = [1, 0].map((side) => set.filter((_, bit) => ((mask >> bit) & 1) === side));
      if (!edges.some(([a, b]) => left.includes(a) && right.includes(b))) continue;
      const cost = best(left).cost + best(right).cost + size(set);
      if (cost < found.cost) found = { cost, tree: `(${best(left).tree} JOIN ${best(right).tree})` };
    }
    return found;
  }
  return { best, all: Object.keys(rows) };
}

test("estimate this join: the textbook formulas are accepted, and double is not", async ({ page }) => {
  for (const form of await exercises(page, "estimate", 6)) {
    const sql = await form.locator("pre").textContent();
    const [r, s] = (await cells(form.locator("table"))).map(([, rows, distinct]) => [
      number(rows),
      ...distinct.match(/\d+/g).map(Number),
    ]);
    const kept =
      r[0] * (sql.includes("IN") ? Math.min(1, 2 / r[2]) : sql.includes("<>") ? 1 - 1 / r[2] : 1 / r[2]);
    const joined = (kept * (sql.includes("S.b") ? s[0] / s[2] : s[0])) / Math.max(r[1], s[1]);
    expect(await answer(form, [kept, 2 * joined])).toBe(false);
    expect(await answer(form, [kept, joined]), sql).toBe(true);
  }
});

test("fill in the memo: costs found by brute force are accepted", async ({ page }) => {
  for (const form of await exercises(page, "memo")) {
    const { best } = await solver(form);
    const costs = (await form.locator("label").allTextContents()).map(
      (label) => best(label.match(/\{(.*)\}/)[1].split(", ")).cost,
    );
    expect(await answer(form, costs.with(0, costs[0] * 1.1))).toBe(false);
    expect(await answer(form, costs)).toBe(true);
  }
});

test("beat the optimizer: the best tree wins, and its own tree does not", async ({ page }) => {
  for (const form of await exercises(page, "beat")) {
    const { best, all } = await solver(form);
    expect(
      await answer(form, [(await form.locator("p").first().textContent()).match(/chose (.*) at a cost/)[1]]),
    ).toBe(false);
    expect(await answer(form, [best(all).tree])).toBe(true);
    await expect(form).toContainText("No tree without a cross product is cheaper");
  }
});

test("name the next pair: the answer is the step that the views then show", async ({ page }) => {
  const [form] = await exercises(page, "pair");
  const earlier = await cells(form.locator("table"));
  expect(await answer(form, earlier.at(-1).slice(1))).toBe(false);
  await form.getByRole("button", { name: "Worked answer" }).click();
  const sets = await form.locator(".worked b").allTextContents();
  expect(
    await answer(
      form,
      sets.toReversed().map((set) => set.toLowerCase()),
    ),
  ).toBe(true);
  await form.getByRole("button", { name: "See it in the views" }).click();
  await expect(view(page, "caption").locator(".role-subgraph")).toHaveText(sets[0].slice(1, -1));
  await expect(view(page, "caption").locator(".role-complement")).toHaveText(sets[1].slice(1, -1));
});

/** Whether the filter may move, by the rules of SQL. */
function mayMove(sql) {
  if (sql.includes("LIMIT")) return false;
  if (!sql.includes("JOIN")) return /WHERE \(?t\.item/.test(sql);
  const [, kind, clause, table] = sql.match(/(\w+) JOIN[\s\S]*(WHERE|AND) \(?(\w+)\./);
  const isPadded = kind === "FULL" || (kind === "LEFT") === (table === "sales");
  return clause === "AND" ? isPadded : !isPadded || !sql.includes("IS NULL");
}

test("may this filter move: the engine's answers are the legal ones", async ({ page }) => {
  const seen = new Set();
  for (const seed of [1, 2, 3]) {
    await open(page, undefined, `tool=exercises&seed=${seed}&kinds=filter&each=10`);
    for (const form of await page.locator("form.exercise").all()) {
      const sql = await form.locator("pre").textContent();
      seen.add(mayMove(sql));
      await form.getByRole("combobox").selectOption(mayMove(sql) ? "yes" : "no");
      await form.getByRole("button", { name: "Check" }).click();
      await expect(form.getByRole("status"), sql).toContainText("Right");
    }
  }
  expect(seen.size).toBe(2);
});

test("an exercise set outlasts a reload, and Back returns to it from the views", async ({ page }) => {
  await open(page);
  await goToPlace(page, "Learn");
  await press(page, "Exercises");
  const [seed, forms] = [page.getByLabel("Seed"), page.locator("form.exercise")];
  await seed.fill("0,5");
  await seed.press("Enter");
  await expect(page.getByRole("alert")).toContainText("whole number");
  await seed.fill("5k");
  await seed.press("Enter");
  await page.waitForTimeout(1000);
  await page.getByRole("checkbox", { name: "Fill in the memo" }).uncheck();
  await expect(forms).toHaveCount(4);
  const problems = await forms.allTextContents();
  await page.waitForTimeout(1000);
  await page.reload();
  await expect(seed).toHaveValue("5000");
  await expect(forms).toHaveText(problems);

  await forms.last().getByRole("button", { name: "Worked answer" }).click();
  await press(page, "See it in the views");
  await expect(view(page, "memo")).toBeVisible();
  await page.goBack();
  await expect(forms.last().locator(".worked")).toBeInViewport();
  await seed.fill("0");
  await seed.press("Enter");
  await settled(page);
  await page.reload();
  await expect(seed).toHaveValue("0");
});

test("a set's link gives the same problems, and it prints with its key", async ({ page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await open(page, undefined, "tool=exercises");
  const first = await page.locator("form.exercise").allTextContents();
  await page.getByLabel("Seed").fill("42");
  await page.keyboard.press("Enter");
  await settled(page);
  const problems = await page.locator("form.exercise").allTextContents();
  expect(problems).not.toEqual(first);
  await page.getByRole("button", { name: "Copy link to this set" }).click();
  const other = await context.newPage();
  await other.goto(await page.evaluate(() => navigator.clipboard.readText()));
  await expect(other.locator("form.exercise")).toHaveText(problems);

  await other.getByRole("button", { name: "Print, with the key" }).click();
  const paper = other.frameLocator("#planscope-print");
  await expect(paper.locator("article")).toHaveCount(2 * problems.length);
  await expect(paper.locator(".key")).toHaveText("Key to set 42");
});

test("Plan as TikZ draws the tree that is on the screen, in every stage", async ({ page }) => {
  for (const [step, id] of [
    ["bind", "plan"],
    ["fork", "fork"],
    ["39", "best"],
    ["search.4", "best"],
    ["finish", "plan"],
    ["run", "actual"],
  ]) {
    await open(page, undefined, `step=${step}`);
    const drawn = await view(page, id).locator(".tree-node title").allTextContents();
    const tikz = readFileSync(
      await saved(page, () => chooseTool(page, "Export and more", "Plan as TikZ")),
      "utf8",
    );
    const words = (text) => text.replace(/\\[a-z]+|\$.*?\$/g, "").match(/[a-z]+|\d+/gi) ?? [];
    // A tooltip ends in the node's rows. TikZ writes them on its edge, or in the root's last line.
    const nodes = [...tikz.matchAll(/\\textbf(.*);$/gm)].map(([, text]) =>
      words(text.replace(/\\\\(?!.*\\\\).*( rows?\}$|\$\\(to|rightarrow).*)/, "")).join(" "),
    );
    const shown = drawn.map((text) => words(text.replace(/\n.*( rows?| → .*)$/, "")).join(" "));
    expect(nodes.toSorted(), step).toEqual(shown.toSorted());
  }
});
