// The whole product in one HTML file, with a moment and a talk inside.

import { momentWithNeeds } from "../../state/files/needs";
import type { Moment } from "../../state/moment";
import { download } from "../../ui/download";

export interface Bookmark {
  title: string;
  notes: string;
  moment: Moment;
}

export interface Saved {
  moment: Moment;
  talk?: Bookmark[];
}

/** Only the single-file page has this element. */
const SLOT = "planscope-saved";

/** JSON that cannot end the `script` element that holds it. */
export const inlineJson = (value: unknown, indent?: number) =>
  JSON.stringify(value, null, indent).replaceAll("<", "\\u003c");

export const savedIn = (page: Document): Saved | null =>
  JSON.parse(page.getElementById(SLOT)?.textContent ?? "null");

export const parsePage = (html: string) => new DOMParser().parseFromString(html, "text/html");

async function blankPage(): Promise<Document> {
  // All that the page draws is in a shadow root, so its own markup is still as it was loaded.
  if (document.getElementById(SLOT)) return parsePage(document.documentElement.outerHTML);
  const response = await fetch("planscope.html");
  if (!response.ok) throw new Error("this site lacks planscope.html, from which a saved page is made");
  return parsePage(await response.text());
}

export async function savePage({ moment, talk }: Saved, name: string): Promise<void> {
  const toSend = async <T extends { moment: Moment }>(each: T) => ({
    ...each,
    moment: await momentWithNeeds(each.moment),
  });
  const saved: Saved = await toSend({ moment, talk: talk && (await Promise.all(talk.map(toSend))) });
  const page = await blankPage();
  page.getElementById(SLOT)?.replaceChildren(inlineJson(saved));
  download(`${name}.html`, `<!doctype html>\n${page.documentElement.outerHTML}`, "text/html");
}
