// The HTML that puts a moment in another page.

import { formatPosition } from "../../state/link";
import type { Moment } from "../../state/moment";
import { inlineJson } from "./saved-page";

const attribute = (text: string) => text.replaceAll("&", "&amp;").replaceAll('"', "&quot;");

export const iframeCode = (link: string) =>
  `<iframe src="${attribute(link)}" title="Planscope" width="100%" height="560" style="border: 0"></iframe>`;

export function elementCode(moment: Moment, base: string): string {
  const { scenario, views = [], position = { stage: "search" }, place, ...rest } = moment;
  const script = /^https?:/.test(base)
    ? new URL("element.js", /\/$|\.html$/.test(base) ? base : `${base}/`).href
    : "element.js";
  // A bare scenario is the easier to edit by hand, so it is written where it says all.
  const saysMore = place !== "explore" || Object.values(rest).some((part) => part !== undefined);
  return `<script src="${attribute(script)}"></script>
<plan-scope views="${attribute(views.join(" "))}" step="${formatPosition(position)}">
  <script type="application/json">${inlineJson(saysMore ? { place, ...rest, scenario } : scenario)}</script>
</plan-scope>`;
}
