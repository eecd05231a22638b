// The HTML that puts a moment in another page.

import { views } from "../../registry";
import { formatPosition } from "../../state/link";
import type { Moment } from "../../state/moment";
import { isExperiment } from "./embedded";
import { inlineJson } from "./saved-page";

const attribute = (text: string) => text.replaceAll("&", "&amp;").replaceAll('"', "&quot;");

/** In px. A whole stage or an experiment needs more than the element's own height. */
function heightOf({ views: chosen = [], place }: Moment): number | undefined {
  const hasExperiment =
    place !== "start" && views.some((view) => chosen.includes(view.id) && isExperiment(view));
  return hasExperiment || chosen.includes("stage") ? 720 : undefined;
}

export const iframeCode = (moment: Moment, link: string) =>
  `<iframe src="${attribute(link)}" title="Planscope" width="100%" height="${heightOf(moment) ?? 560}" style="border: 0"></iframe>`;

export function elementCode(moment: Moment, base: string): string {
  const { scenario, views: chosen = [], position = { stage: "search" }, place, ...rest } = moment;
  const script = /^https?:/.test(base)
    ? new URL("element.js", /\/$|\.html$/.test(base) ? base : `${base}/`).href
    : "element.js";
  // A bare scenario is the easier to edit by hand, so it is written where it says all.
  const saysMore = place !== "explore" || Object.values(rest).some((part) => part !== undefined);
  const height = heightOf(moment);
  const style = height ? ` style="height: ${height}px"` : "";
  return `<script src="${attribute(script)}"></script>
<plan-scope views="${attribute(chosen.join(" "))}" step="${formatPosition(position)}"${style}>
  <script type="application/json">${inlineJson(saysMore ? { place, ...rest, scenario } : scenario)}</script>
</plan-scope>`;
}
