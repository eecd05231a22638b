// What the tests of loaded files share.

import { readFileSync, writeFileSync } from "node:fs";
import { chooseScenario, expect, linkTo, settled, test, view } from "./page.mjs";

export async function drop(page, files) {
  const encoded = Object.entries(files).map(([name, bytes]) => [name, Buffer.from(bytes).toString("base64")]);
  await page.evaluate((encoded) => {
    const dataTransfer = new DataTransfer();
    for (const [name, base64] of encoded)
      dataTransfer.items.add(new File([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, encoded);
}

export const dialog = (page) => page.getByRole("dialog", { name: "Open" });
export const cells = (page) => view(page, "result").getByRole("cell");

export async function load(page, files) {
  await drop(page, files);
  await settled(page);
  await expect(dialog(page).getByRole("alert")).toHaveCount(0);
}

export async function runOnFiles(page, query, more) {
  await page.goto(`./${linkTo({ version: 1, dataset: "files", query, ...more }, "step=run")}`);
  await settled(page);
}

export const click = (scope, name) => scope.getByRole("button", { name, exact: true }).click();

/** Answers the question that the dialog asks, and waits for the load. */
export async function answer(page, name) {
  await click(dialog(page), name);
  await settled(page);
}

export const remove = (page, what) => answer(page, `Remove ${what}`);

export const showFiles = (page) => chooseScenario(page, "Open…");

/** The names in the dialog's list of files. */
export const listed = (page) => dialog(page).locator(".file-line > b");

/** The path of a copy of the single-file page, with the document that saving would have put in it. */
export function pageHolding(json, name) {
  const blank = readFileSync(new URL("../../pkg/planscope.html", import.meta.url), "utf8");
  const path = test.info().outputPath(name);
  writeFileSync(
    path,
    blank.replace('id="planscope-saved">null', () => `id="planscope-saved">${json}`),
  );
  return path;
}
