// What a section's heading, or a link in its text, puts on the page.

import type { View } from "../../../registry";
import { parseNames, placeIn } from "../../../state/link";
import type { Moment } from "../../../state/moment";

export interface Staging {
  scenario: string;
  /** Go to this pass's first step. */
  pass?: string;
  /** A view or a dialog to bring into sight. */
  tool?: string;
  layout: Omit<Moment, "scenario">;
}

/** `target` is a scenario's name and a link's parameters. `text` is that of the section which it opens. */
export function stagingOf(target: string, text: string, views: Pick<View, "id" | "title">[]): Staging {
  const [scenario = "", ...rest] = target.split("&");
  const parameters = new URLSearchParams(rest.join("&"));
  const layout = placeIn(parameters);
  let tool = parameters.get("tool") ?? undefined;

  const relations = parseNames(parameters.get("select"));
  if (relations) layout.selection = { relations };
  const shown = parseNames(parameters.get("show"));
  if (shown) layout.views = ["caption", ...shown, "timeline"];
  // The name of a field has a dot in it, as `settings.search` does.
  const fields = [...parameters].filter(([name]) => name.includes("."));
  if (fields.length > 0) layout.fields = Object.fromEntries(fields);

  // A lesson that does not choose its views takes for granted that those it speaks of are in sight.
  if (!layout.views && !layout.place && !tool) {
    const named = views.filter(({ title }) => text.includes(`**${title}**`)).map(({ id }) => id);
    const editor = /\beditor\b/i.test(text) ? ["query"] : [];
    layout.tabs = [...new Set([...(layout.tabs ?? []), ...named, ...editor, ...(relations ? ["why"] : [])])];
    if (/\bslider\b/i.test(text)) tool = "correlation";
  }
  return { scenario, pass: parameters.get("pass") ?? undefined, tool, layout };
}
