// The numbers in a lesson are questions to the engine, such as `flip.memo("users", "orders").rows`.

import type { Remote, Run } from "../../../engine/protocol";
import type { AliasTree, ExplainedOperator } from "../../../generated";

export type Value = number | string | boolean;

const operatorsOf = <Operator extends { children: Operator[] }>(operator: Operator): Operator[] => [
  operator,
  ...operator.children.flatMap(operatorsOf),
];
const matching = (root: ExplainedOperator, pattern: string) =>
  operatorsOf(root).filter(({ text }) => new RegExp(pattern).test(text));
const lastStep = async (run: Remote<Run>) => (await run.outline()).stepCount - 1;

const treeText = (tree: AliasTree | null, top = true): string => {
  if (!Array.isArray(tree)) return tree ?? "";
  const text = tree.map((side) => treeText(side, false)).join(" ⋈ ");
  return top ? text : `(${text})`;
};

/** Short names for what lessons often ask. Any other name is a method of the run. */
const SHORTHANDS: Record<string, (run: Remote<Run>, ...args: string[]) => Promise<unknown>> = {
  cost: async (run) => (await run.explain()).cost,
  pairs: async (run) => (await run.explain()).search.pairs,
  algorithm: async (run) => (await run.explain()).search.algorithm,
  order: async (run) => treeText((await run.explain()).joinTree),
  best: async (run) => (await run.searchAt(await lastStep(run)))?.bestText,
  work: async (run) => (await run.analyze()).work,
  operators: async (run, pattern = "") => matching((await run.explain()).plan, pattern),
  ran: async (run, pattern = "") => matching((await run.analyze()).plan, pattern),
  async explained(run, pattern = "") {
    const explained = await run.explainTree();
    return explained && operatorsOf(explained.root).filter(({ title }) => new RegExp(pattern).test(title));
  },
  async memo(run, ...aliases) {
    const entries = await run.memoAt(await lastStep(run));
    return aliases.length === 0
      ? entries
      : entries.find(({ set }) => set.toSorted().join() === aliases.toSorted().join());
  },
};

const TERM = /^([\w-]+)\.(\w+)(?:\((.*)\))?((?:\.\w+)*)$/s;
/** An operator with a space on each side, outside quotes. */
const OPERATOR = /^((?:[^"]|"(?:[^"\\]|\\.)*")*?)\s([<>=/])\s(.*)$/s;

/** In a table, Markdown has its writers put `\|` for a bar. */
const withBars = (text: string) => text.replace(/\\./g, (escaped) => (escaped === "\\|" ? "|" : escaped));

async function ask(term: string, runOf: (name: string) => Remote<Run>): Promise<Value> {
  if (term === "yes" || term === "no") return term === "yes";
  if (/^["\d]/.test(term)) return JSON.parse(term);
  const [, name = "", method, args = "", path = ""] = TERM.exec(term) ?? [];
  if (!method) throw new Error("expected a scenario's name, a dot, and what to ask of it");
  const [run, given] = [runOf(name), JSON.parse(`[${withBars(args)}]`)];
  let value = await (Object.hasOwn(SHORTHANDS, method)
    ? SHORTHANDS[method]?.(run, ...given)
    : Reflect.get(run, method).apply(run, given));
  for (const key of path.split(".").slice(1)) value = value?.[key];
  if (!["number", "string", "boolean"].includes(typeof value))
    throw new Error("the engine's answer has no number or text there");
  return value;
}

/** A term, or two with `<`, `>`, `=` or `/` between them. */
export async function evaluate(expression: string, runOf: (name: string) => Remote<Run>): Promise<Value> {
  const [, left, operator, right = ""] = OPERATOR.exec(expression.trim()) ?? [];
  if (left === undefined) return ask(expression.trim(), runOf);
  const [a, b] = await Promise.all([ask(left.trim(), runOf), ask(right.trim(), runOf)]);
  if (operator === "/") return Number(a) / Number(b);
  const equal =
    typeof a === "number" && typeof b === "number" ? Math.abs(a - b) <= 1e-9 * Math.abs(a) : a === b;
  if (operator === "=") return equal;
  return !equal && (operator === "<" ? a < b : a > b);
}
