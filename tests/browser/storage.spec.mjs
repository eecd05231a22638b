// Nothing that the browser keeps is lost: with two tabs, a reload at a bad moment, or a store that fails.

import { pathToFileURL } from "node:url";
import { launchOptions } from "../../scripts/browser.mjs";
import {
  answer,
  cells,
  click,
  dialog,
  drop,
  listed,
  load,
  pageHolding,
  remove,
  runOnFiles,
  showFiles,
} from "./files.mjs";
import { editor, expect, linkTo, open, settled, test, view } from "./page.mjs";

const onFiles = (query) => linkTo({ version: 1, dataset: "files", query }, "step=run");
const titles = (page) => page.getByLabel(/^Title of bookmark/);
const expectTitles = (page, expected) =>
  expect.poll(() => titles(page).evaluateAll((inputs) => inputs.map(({ value }) => value))).toEqual(expected);

async function tab(context, place) {
  const page = await context.newPage();
  await open(page, undefined, place);
  return page;
}

/** The names of the files that a new visit finds, once they have loaded. */
async function expectKept(page, names) {
  await page.goto("about:blank");
  await open(page, undefined, "tool=open");
  await expect(dialog(page).getByRole("button", { name: "Explore it" })).toBeEnabled();
  await expect(listed(page)).toHaveText(names);
  await expect(dialog(page)).not.toContainText("not loaded");
}

async function nameScenario(page, name) {
  await page.getByLabel("A name for the current scenario").fill(name);
  await click(page, "Keep");
  await expect(page.getByRole("button", { name: `Forget ${name}` })).toBeVisible();
}

async function bookmark(page, title) {
  const count = await titles(page).count();
  await click(page, "Bookmark this moment");
  await page.getByLabel(`Title of bookmark ${count + 1}`).fill(title);
}

/** For the next load of the page, reading a file waits for `window.release()`, as a large file's would take long. */
const holdReads = (page) =>
  page.addInitScript(() => {
    if (location.protocol === "about:" || sessionStorage.wasHeld) return;
    sessionStorage.wasHeld = true;
    const released = new Promise((resolve) => {
      window.release = resolve;
    });
    const { arrayBuffer } = Blob.prototype;
    Blob.prototype.arrayBuffer = function () {
      return released.then(() => arrayBuffer.call(this));
    };
  });

/** Changes the records in IndexedDB, as damage or another version of Planscope might. */
const changeStored = (page, name, { text, options }) =>
  page.evaluate(
    async ([name, text, options]) => {
      const result = (request) =>
        new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
      const store = (await result(indexedDB.open("planscope")))
        .transaction("kept", "readwrite")
        .objectStore("kept");
      for (const key of await result(store.getAllKeys())) {
        const record = await result(store.get(key));
        if (record.name !== name) continue;
        if (text) store.put(new Blob([text]), `${key}/bytes`);
        if (options) store.put({ ...record, options }, key);
      }
      await new Promise((resolve) => store.transaction.addEventListener("complete", resolve));
    },
    [name, text, options],
  );

test("two tabs share their files and named scenarios, and neither undoes the other", async ({ context }) => {
  const [one, two] = [await tab(context, "tool=open"), await tab(context, "tool=open")];
  await Promise.all([load(one, { "a.csv": "n\n1\n" }), load(two, { "b.csv": "m\n2\n" })]);
  await Promise.all([nameScenario(one, "First"), nameScenario(two, "Second")]);
  for (const page of [one, two]) {
    await expect(dialog(page).getByText(/1 row into/)).toHaveCount(2);
    await expect(dialog(page).locator("button.link")).toHaveCount(2);
  }
  await dialog(one).getByRole("combobox", { name: "m" }).selectOption("TEXT");
  await expect(dialog(two).getByRole("combobox", { name: "m" })).toHaveValue("TEXT");
  await remove(two, "a.csv");
  await expect(listed(one)).toHaveText(["b.csv"]);
  await load(one, { "c.csv": "k\n3\n" });
  await expectKept(two, ["b.csv", "c.csv"]);
  await expect(dialog(two).locator("button.link")).toHaveCount(2);
});

test("two tabs that fill one table at once keep both files, and the later one asks", async ({ context }) => {
  const one = await context.newPage();
  await holdReads(one);
  await open(one, undefined, "tool=open");
  const two = await tab(context, "tool=open");
  await drop(one, { "t.csv": "n\n1\n" });
  await expect(dialog(two)).toContainText("stored, but not loaded");
  await load(two, { "t.tsv": "n\n2\n" });
  await one.evaluate(() => window.release());
  await expect(dialog(two).getByRole("alert")).toContainText("already has rows");
  await click(two, "Load t.tsv");
  await answer(two, "Add to its rows");
  await expect(dialog(one).getByText("1 row into t")).toHaveCount(2);
  await runOnFiles(one, "SELECT sum(n) FROM t");
  await expect(cells(one)).toHaveText(["3"]);
});

test("two tabs make one talk", async ({ context }) => {
  const [one, two] = [await tab(context, "tool=present"), await tab(context, "tool=present")];
  await bookmark(one, "A");
  await expectTitles(two, ["A"]);
  await bookmark(two, "B");
  await expectTitles(one, ["A", "B"]);
  await bookmark(one, "C");
  await click(two, "Move bookmark 3 up");
  await expectTitles(one, ["A", "C", "B"]);
  await Promise.all([
    click(one, "Delete bookmark 1"),
    two.getByRole("textbox", { name: "Notes of" }).last().fill("Pause"),
  ]);
  await two.reload();
  await open(one, undefined, "tool=present");
  await expectTitles(one, ["C", "B"]);
  await expect(one.getByLabel("Notes of bookmark 2")).toHaveValue("Pause");
});

test("exercise answers are kept for each problem, over two tabs and a reload", async ({ context }) => {
  const set = "tool=exercises&seed=7&kinds=estimate&each=2";
  const [one, two] = [await tab(context, set), await tab(context, set)];
  const field = (page, problem) => page.locator("form.exercise").nth(problem).getByRole("textbox").first();
  await Promise.all([field(one, 0).fill("11"), field(two, 1).fill("22")]);
  await expect(field(two, 0)).toHaveValue("11");
  await one.goto("about:blank");
  await open(one, undefined, "tool=exercises");
  await expect(field(one, 0)).toHaveValue("11");
  await expect(field(one, 1)).toHaveValue("22");
});

test("a reload keeps an edit that the address does not have yet", async ({ page }) => {
  await open(page, undefined, "example=shop");
  await page.clock.install();
  await editor(page).waitFor();
  await page.clock.pauseAt(Date.now() + 60_000);
  const address = page.url();
  await editor(page).fill("SELECT 4242");
  expect(page.url()).toBe(address);
  await page.reload();
  await page.clock.resume();
  await expect(view(page, "query")).toContainText("SELECT 4242");
});

test("a cancelled restore erases nothing, and is never blamed on a scenario's author", async ({ page }) => {
  await open(page);
  await load(page, { "a.csv": "n\n1\n", "b.csv": "n\n2\n" });
  await holdReads(page);
  await page.goto("about:blank");
  await page.goto(`./${onFiles("SELECT sum(n) FROM a")}`);
  await expect(page.getByText("Reading a.csv")).toBeVisible();
  await expect(view(page, "query")).toContainText("sum(n)");
  await expect(page.getByRole("alert")).toHaveCount(0);
  await click(page, "Cancel");
  await page.evaluate(() => window.release());
  await showFiles(page);
  await expect(dialog(page).getByRole("button", { name: /^Load / })).toHaveCount(2);
  await load(page, { "c.csv": "n\n3\n" });
  await expect(cells(page)).toHaveText(["1"]);
  await expectKept(page, ["a.csv", "b.csv", "c.csv"]);
});

test("a stored file that no longer loads stays stored, and the others load", async ({ page }) => {
  await open(page);
  await load(page, {
    "s.sql": "CREATE TABLE k (n int PRIMARY KEY)",
    "k.csv": "n\n1\n",
    "a.csv": "n,m\n1,2\n",
    "d.csv": "day\n2024-01-02\n",
    "z.csv": "n\n26\n",
  });
  await changeStored(page, "k.csv", { text: "n\n1\n1\n" });
  await changeStored(page, "a.csv", { options: { types: { n: "DATE" } } });
  await changeStored(page, "d.csv", { text: "day\n01/02/2024\n" });
  await page.goto("about:blank");
  await runOnFiles(page, "SELECT n FROM z");
  await expect(cells(page)).toHaveText(["26"]);
  await expect(page.getByText("lacks k.csv, a.csv, d.csv")).toBeVisible();
  await click(page, "See why");
  await expect(dialog(page).getByRole("alert")).toHaveText([
    /already has a row/,
    /not a valid DATE/,
    /needs an answer/,
  ]);
  await drop(page, { "new.csv": "n\n1\n" });
  await settled(page);
  await click(page, "Load d.csv");
  await answer(page, "Day first: 2024-02-01");
  await remove(page, "k.csv");
  await changeStored(page, "a.csv", { options: {} });
  await expectKept(page, ["s.sql", "a.csv", "d.csv", "z.csv", "new.csv"]);
});

test("a large file is stored by the time that it shows as loaded", async ({ page }) => {
  await open(page, undefined, "tool=open");
  await dialog(page).evaluate((dialog) => {
    new MutationObserver(() => dialog.textContent.includes("into big") && location.reload()).observe(dialog, {
      childList: true,
      subtree: true,
    });
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File(["n,text\n", `1,${"x".repeat(2000)}\n`.repeat(10_000)], "big.csv"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  });
  await page.waitForEvent("load", { timeout: 100_000 });
  await page.goto("about:blank");
  await page.goto(`./${onFiles("SELECT count(*) FROM big")}`);
  await expect(cells(page)).toHaveText(["10000"], { timeout: 100_000 });
});

test("a tab that is closed while it replaces a file loses neither the old one nor the new", async ({
  context,
}) => {
  const [one, two] = [await context.newPage(), await tab(context, "tool=open")];
  await load(two, { "t.csv": "n\n1\n" });
  await open(one, undefined, "tool=open");
  await expect(dialog(one)).toContainText("1 row into t");
  await one.evaluate(() => {
    Blob.prototype.arrayBuffer = () => new Promise(() => {});
  });
  await drop(one, { "t.csv": "n\n2\n3\n" });
  await click(one, "Replace it");
  await expect(dialog(two)).toContainText("stored, but not loaded");
  await one.close();
  await expect(dialog(two)).toContainText("1 row into t");
  await click(two, "Load t.csv");
  await answer(two, "Replace it");
  await expectKept(two, ["t.csv"]);
  await expect(dialog(two)).toContainText("2 rows into t");
});

test("an engine that crashes in mid-load loses no file", async ({ page }) => {
  await open(page);
  await load(page, { "a.csv": "n\n1\n" });
  for (const worker of page.workers())
    await worker.evaluate(() => {
      const { apply } = Reflect;
      Reflect.apply = (method, ...rest) => {
        if (method.name === "feedFile") throw new WebAssembly.RuntimeError("unreachable");
        return apply(method, ...rest);
      };
    });
  await drop(page, { "b.csv": "n\n2\n" });
  await expect(dialog(page).getByRole("alert")).toContainText("restarted");
  await runOnFiles(page, "SELECT n + 1 FROM a");
  await expect(cells(page)).toHaveText(["2"]);
  await expectKept(page, ["a.csv"]);
});

// A context without a profile keeps its store in memory, and does not count freed room exactly.
const onDisk = test.extend({
  context: async ({ playwright, baseURL, viewport }, use, testInfo) => {
    const options = { ...launchOptions, baseURL, viewport };
    const context = await playwright.chromium.launchPersistentContext(
      testInfo.outputPath("profile"),
      options,
    );
    await use(context);
    await context.close();
  },
});

onDisk(
  "a full store keeps what it has, says what it lacks, and takes it once there is room",
  async ({ page, context, baseURL }) => {
    // Two of these do not fit.
    const large = `text\n${`${"x".repeat(999)}\n`.repeat(700)}`;
    const devtools = await context.newCDPSession(page);
    await devtools.send("Storage.overrideQuotaForOrigin", {
      origin: new URL(baseURL).origin,
      quotaSize: 1_200_000,
    });
    await open(page);
    await load(page, { "a.csv": large, "small.csv": "n\n1\n" });
    await drop(page, { "b.csv": large });
    await expect(dialog(page).getByRole("alert")).toContainText("storage is full");
    const unsaved = dialog(page).locator(".file-line", { hasText: "not saved" });
    await expect(unsaved).toHaveText([/b\.csv.*700 rows/]);

    // What fits is still stored, and a replacement that does not fit leaves the old file.
    await nameScenario(page, "Mine");
    await drop(page, { "small.csv": large });
    await answer(page, "Replace it");
    await expect(unsaved).toHaveText([/small\.csv/, /b\.csv/]);
    const other = await context.newPage();
    await expectKept(other, ["a.csv", "small.csv"]);
    await expect(dialog(other)).toContainText("1 row into small");
    await expect(dialog(other).locator("button.link")).toHaveText(["Mine"]);
    await other.close();

    const warned = page.waitForEvent("dialog").then((dialog) => dialog.dismiss().then(() => dialog.type()));
    await page.close({ runBeforeUnload: true });
    expect(await warned).toBe("beforeunload");

    await remove(page, "small.csv");
    await remove(page, "a.csv");
    // The browser frees a removed file's room when it next collects garbage.
    await expect(async () => {
      await devtools.send("HeapProfiler.collectGarbage");
      await expect(unsaved).toHaveCount(0, { timeout: 4000 });
    }).toPass({ timeout: 30_000 });
    await expectKept(page, ["b.csv"]);
  },
);

test("a talk that does not fit says so, and is stored once there is room", async ({ page }) => {
  await open(page, undefined, "tool=present");
  await bookmark(page, "A");
  await page.evaluate(() => {
    for (let size = 2 ** 22, key = 0; size >= 1; key++) {
      try {
        localStorage.setItem(`filler${key}`, "x".repeat(size));
      } catch {
        size /= 2;
      }
    }
  });
  await bookmark(page, "B");
  await expect(page.getByRole("alert")).toContainText("storage is full, so the talk is not kept");
  await page.evaluate(() => localStorage.removeItem("filler0"));
  await bookmark(page, "C");
  await expect(page.getByRole("alert")).toHaveCount(0);
  await page.goto("about:blank");
  await open(page, undefined, "tool=present");
  await expectTitles(page, ["A", "B", "C"]);
});

test("blocked storage says so, and the page works on", async ({ page }) => {
  await page.addInitScript(() => {
    for (const name of ["indexedDB", "localStorage"]) {
      Object.defineProperty(window, name, {
        get() {
          throw new DOMException("denied", "SecurityError");
        },
      });
    }
  });
  await open(page);
  await drop(page, { "a.csv": "n\n1\n" });
  await expect(dialog(page).getByRole("alert")).toContainText("storage is blocked");
  await drop(page, { "b.csv": "n\n2\n" });
  await settled(page);
  await nameScenario(page, "Mine");
  await expect(dialog(page).locator(".chip")).toHaveText(["not saved", "not saved", "not saved"]);
  await runOnFiles(page, "SELECT a.n + b.n FROM a, b");
  await expect(cells(page)).toHaveText(["3"]);
  await click(page, "Present");
  await bookmark(page, "A");
  await expect(page.getByRole("alert")).toContainText("storage is blocked");
});

test("a saved talk opens as the file has it, and offers each earlier visit's changes", async ({
  context,
}) => {
  const moment = { scenario: { version: 1, query: "SELECT 1" } };
  const save = (title) =>
    pathToFileURL(pageHolding(JSON.stringify({ moment, talk: [{ title, notes: "", moment }] }), "talk.html"))
      .href;
  const address = save("Monday");
  const [one, two] = [await context.newPage(), await context.newPage()];
  for (const page of [one, two]) await page.goto(address);
  await titles(one).fill("First draft");
  await titles(two).fill("Second draft");

  // The same name and the same length: only the contents tell the files apart.
  await one.goto("about:blank");
  await one.goto(save("Friday"));
  await expectTitles(one, ["Friday"]);
  const offer = (title) => one.locator(".well", { hasText: title });
  await click(offer("First draft"), "Restore the changes");
  await expectTitles(one, ["First draft"]);
  one.once("dialog", (dialog) => dialog.accept());
  await click(offer("Second draft"), "Discard them");
  await one.goto("about:blank");
  await one.goto(address);
  await expectTitles(one, ["Friday"]);
  await expect(offer("draft")).toHaveText([/First draft/]);
});
