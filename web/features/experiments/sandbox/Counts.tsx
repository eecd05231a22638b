// The size of a graph's search, in a sentence and as bars.

import type { Sandbox } from "../../../generated";
import { formatNumber, plural } from "../../../ui/format";
import { Num } from "../../../ui/Num";
import { Term } from "../../../ui/Term";
import { LogBar } from "../LogBar";

/** The engine counts no further. */
const UNCOUNTED = "over a million";

export function SearchSize({ sandbox: { counts } }: { sandbox: Sandbox }) {
  const { relations, bushyTrees, pairs } = counts;
  if (relations === 1) return "One table has nothing to be joined with. Add another.";
  return (
    <>
      These {relations} tables can be joined in <b>{formatNumber(bushyTrees)}</b> ways. By following the edges
      and remembering what it has found, the search needs to try{" "}
      <b>{pairs === null ? UNCOUNTED : formatNumber(pairs)}</b>{" "}
      <Term name="pair">{pairs === 1 ? "pair" : "pairs"}</Term>.
    </>
  );
}

export function Counts({ sandbox: { counts, cliffs } }: { sandbox: Sandbox }) {
  const rows = [
    ["bushy trees", counts.bushyTrees],
    ["left-deep orders, n!", counts.orders],
    ["joins of a left-deep search", counts.leftDeepJoins],
    ["connected sets of tables", counts.connectedSets],
    ["pairs", counts.pairs],
  ] as const;
  // Trees soon dwarf the rest, so the scale stops where the counts that matter do.
  const range = [1, Math.max(1e8, counts.pairs ?? 0, counts.leftDeepJoins ?? 0)] as const;
  const isPast = cliffs.pastGate || cliffs.pastBudget;
  const pairs = { role: cliffs.pastBudget ? "bad" : "kept", mark: cliffs.pairBudget } as const;
  return (
    <>
      <table class="sandbox-counts" aria-label="Size of the search">
        <tbody>
          {rows.map(([name, value]) => (
            <tr key={name}>
              <td>{name}</td>
              <td>
                <LogBar value={value ?? Infinity} range={range} {...(name === "pairs" && pairs)}>
                  {value === null ? UNCOUNTED : <Num value={value} />}
                </LogBar>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      <p class="note">
        <span class={isPast ? "chip role-bad" : "chip role-kept"}>
          {isPast ? "DuckDB turns greedy here" : "DuckDB searches this exactly"}
        </span>{" "}
        It gives up the exact search at {plural(cliffs.relationGate, "table")} or{" "}
        {plural(cliffs.pairBudget, "pair")}, which are marked.
      </p>
    </>
  );
}
