// What an operator of a plan says: in full, in brief, and in one line.

import type { PlanDetail, PlanNode } from "../generated";
import { formatNumber, plural } from "../ui/format";
import type { TreeNode } from "./tree-node";

/** By operator, or else by kind of join. */
const SYMBOLS: Record<string, string> = {
  Filter: "σ",
  CrossProduct: "×",
  inner: "⋈",
  left: "⟕",
  right: "⟖",
  full: "⟗",
  semi: "⋉",
  anti: "▷",
};

/** How many letters of an operator's details are shown before the rest is folded. */
const LETTERS = { filter: 100, join: 44, columns: 24 };
/** To fold away fewer letters than this would save nothing. */
const LEAST_FOLDED = 24;
/** A longer condition goes without the names of its tables. */
const LONGEST_QUALIFIED = 32;
/** A single condition is shown whole up to this length. */
const LONGEST_CONDITION = 200;

/** As many of the first `parts` as have room in `letters`. */
function firstOf(parts: string[], letters: number): string[] {
  if (parts.join(", ").length <= letters + LEAST_FOLDED) return parts;
  let used = 0;
  return parts.filter((part) => {
    used += part.length + 2;
    return used <= letters;
  });
}

/** Without the names of its tables, unless that makes it read like another of `all`. */
function shorten({ text, short }: PlanDetail, all: PlanDetail[]): string {
  const isUnclear = all.filter((each) => each.short === short).length > 1;
  return isUnclear ? text : short;
}

type Wording = Pick<TreeNode, "title" | "details" | "brief" | "line">;

/** A filter or a join. It spells out its first conditions, or else those that are `wanted`, and counts the rest. */
function conditionWording({ op, title, join, details }: PlanNode, wanted: number[]): Wording {
  const symbol = SYMBOLS[op] ?? SYMBOLS[join ?? ""];
  const heading = symbol ? `${symbol} ${title}` : title;
  const short = (detail: PlanDetail) => shorten(detail, details);
  const abridge = (detail: PlanDetail) =>
    detail.text.length > LONGEST_QUALIFIED ? short(detail) : detail.text;
  const sought = details.filter(({ predicate }) => predicate !== null && wanted.includes(predicate));
  const letters = op === "Filter" || sought.length > 0 ? LETTERS.filter : LETTERS.join;
  const allFit = firstOf(details.map(abridge), letters).length === details.length;
  const candidates = sought.length > 0 && !allFit ? sought : details;
  const [first] = candidates;
  if (!first) return { title: heading };

  const fitting = firstOf(candidates.map(abridge), letters);
  const shown = candidates.slice(0, first.text.length > LONGEST_CONDITION ? 0 : Math.max(1, fitting.length));
  const rest = details.length - shown.length;
  const more = shown.length > 0 ? `${rest} more` : plural(rest, "long condition", "conditions");
  const conjoin = (parts: PlanDetail[], spell = ({ text }: PlanDetail) => text) =>
    parts
      .map(spell)
      .map((part) => (details.length > 1 && part.includes(" OR ") ? `(${part})` : part))
      .join(" AND ");
  // Before a condition, the symbol alone may stand for the most usual operators.
  const isPlain = shown.length > 0 && ["Filter", "HashJoin", "Join"].includes(title);
  return {
    title: heading,
    details: [conjoin(details)],
    brief: { text: conjoin(shown, abridge), more: rest > 0 ? more : undefined },
    line: {
      text: `${(isPlain && symbol) || heading} ${conjoin(shown, short)}`.trim(),
      more: rest > 0 ? more : undefined,
    },
  };
}

/** Any other operator, with its columns, aggregates or keys. */
function columnWording({ op, title, alias, details }: PlanNode): Wording {
  const parts = details.map(({ short }) => short);
  const fitting = firstOf(parts, LETTERS.columns);
  const shown = alias && fitting.length < parts.length ? [] : fitting;
  const rest = parts.length - shown.length;
  const more = shown.length > 0 ? `${rest} more` : plural(rest, "column");
  return {
    title,
    details: [parts.join(", ")],
    brief: rest > 0 ? { text: shown.join(", "), more } : undefined,
    line: { text: op === "Scan" ? title.replace(/^Scan /, "") : title },
  };
}

/** An operator of PostgreSQL's EXPLAIN: its cost, and then the lines that EXPLAIN puts under it. */
function explainWording({ title, details }: PlanNode, cost: number): Wording {
  const [price, lines] = [`cost ${formatNumber(cost)}`, details.map(({ text }) => text)];
  const labels = lines.map((line) => line.slice(0, line.indexOf(":")));
  const isShort = lines.join().length <= LETTERS.join + LEAST_FOLDED;
  return {
    title,
    details: [price, ...lines],
    brief: isShort ? undefined : { text: price, more: labels.join(", ") },
    line: { text: title },
  };
}

/** If some of its conditions must be folded away, those that are `wanted` are shown first. */
export function wordingOf(node: PlanNode, wanted: number[] = []): Wording {
  if (node.cost) return explainWording(node, node.cost[1]);
  return node.op === "Filter" || node.join !== null ? conditionWording(node, wanted) : columnWording(node);
}
