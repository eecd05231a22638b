// Plans as compact indented trees, one above the other, with their figures in the same columns.

import { childrenOf } from "./plans.mjs";
import { aligned } from "./table.mjs";

function label(node) {
  const { Alias: alias, "Relation Name": relation = alias, "Index Name": index } = node;
  const unless = (key, usual) => node[key] !== usual && node[key];
  const words = [
    node["Subplan Name"] && `[${node["Subplan Name"]}]`,
    node["Parallel Aware"] && "Parallel",
    unless("Partial Mode", "Simple"),
    unless("Strategy", "Plain"),
    node["Node Type"],
    unless("Join Type", "Inner") && `(${node["Join Type"]})`,
    unless("Scan Direction", "Forward"),
    node["Workers Planned"] && `×${node["Workers Planned"]}`,
    index && `using ${index}`,
    relation && `on ${relation}`,
    alias !== relation && alias,
  ];
  return words.filter(Boolean).join(" ");
}

function rows(node, marked, depth) {
  const costs = [node["Startup Cost"], node["Total Cost"]].map((cost) => cost?.toFixed(2));
  return [
    [
      `${node === marked ? ">" : " "} ${"  ".repeat(depth)}${label(node)}`,
      ...costs,
      node["Plan Rows"],
      node["Plan Width"],
    ],
    ...childrenOf(node).flatMap((child) => rows(child, marked, depth + 1)),
  ];
}

/** Each tree is `[title, plan, marked]`, where `marked` is a node to point at. */
export function trees(...titled) {
  const header = ["start-up", "total", "rows", "width"];
  return aligned(titled.flatMap(([title, plan, marked]) => [[title, ...header], ...rows(plan, marked, 0)]));
}
