// A pasted plan's operators, in the order in which EXPLAIN prints them.

import type { RealNode } from "../../generated";
import { errorText, whereErrorsStart } from "../execution/report";

/** An estimate that is off by this factor is marked. */
export const NOTABLE_ERROR = 4;

export interface Operator extends RealNode {
  /** Its path from the root. */
  id: string;
  depth: number;
  /** Its estimate is far off, though those of its inputs are not. */
  isCause: boolean;
  /** Its `caveat`, unless it only has that from the operator above. */
  remark: string | null;
  children: Operator[];
}

const isMisjudged = ({ error }: RealNode) => error !== null && error >= NOTABLE_ERROR;

/** The first is the root. */
export function operatorsOf(root: RealNode): Operator[] {
  const causes = new Set(whereErrorsStart(root, isMisjudged));
  const operators: Operator[] = [];
  function visit(node: RealNode, id: string, parent?: Operator): Operator {
    const depth = parent ? parent.depth + 1 : 0;
    const remark = node.caveat === parent?.caveat ? null : node.caveat;
    const operator: Operator = { ...node, id, depth, remark, isCause: causes.has(node), children: [] };
    operators.push(operator);
    operator.children = node.children.map((child, index) => visit(child, `${id}.${index}`, operator));
    return operator;
  }
  visit(root, "0");
  return operators;
}

export const describeError = ({ error, estimate, actual }: RealNode) =>
  errorText(error ?? 1, estimate ?? 0, actual ?? 0);

export const greatest = (operators: Operator[], key: "error" | "milliseconds") =>
  operators.filter((operator) => operator[key]).sort((a, b) => (b[key] ?? 0) - (a[key] ?? 0))[0];

export const worstCause = (operators: Operator[]) =>
  greatest(
    operators.filter(({ isCause }) => isCause),
    "error",
  );
