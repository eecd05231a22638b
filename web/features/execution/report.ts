// Reading a run's report: each operator's estimate beside its actual rows.

import type { OperatorReport, RunReport } from "../../generated";
import { formatNumber } from "../../ui/format";

export const operatorsById = (report: RunReport | undefined) =>
  new Map(report?.operators.map((operator) => [operator.id, operator]));

/** The operators whose estimates are bad though all below them are good. The others inherit their errors. */
export function whereErrorsStart<Node extends { children: Node[] }>(
  node: Node,
  isBad: (node: Node) => boolean,
): Node[] {
  const below = node.children.flatMap((child) => whereErrorsStart(child, isBad));
  return below.length === 0 && isBad(node) ? [node] : below;
}

/** Nothing is to blame when tables were empty only because no rows were loaded. */
export function causesOf(report: RunReport | undefined): number[] {
  if (!report || report.unfilled.length > 0) return [];
  const operators = operatorsById(report);
  return whereErrorsStart(report.plan, ({ id }) => !!operators.get(id)?.isBad).map(({ id }) => id);
}

/** An operator that was stopped early, as by a LIMIT, would have made at least its rows. */
export function actualText({ actual }: OperatorReport): string {
  if (!actual) return "not run";
  return actual.finished ? formatNumber(actual.rows) : `≥ ${formatNumber(actual.rows)}`;
}

/** "50× too low". */
export const errorText = (qError: number, estimate: number, actual: number) =>
  qError < 1.05 ? "1×" : `${formatNumber(qError)}× too ${estimate < actual ? "low" : "high"}`;

export const errorOf = ({ qError, estimate, actual }: OperatorReport) =>
  qError === null || !actual ? "–" : errorText(qError, estimate, actual.rows);
