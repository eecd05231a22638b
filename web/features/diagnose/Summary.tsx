// A pasted plan in a sentence: the worst estimate, and the slowest operator.

import { formatMilliseconds, formatNumber, formatRows } from "../../ui/format";
import { Term } from "../../ui/Term";
import { greatest, NOTABLE_ERROR, type Operator, worstCause } from "./operators";

interface SummaryProps {
  engine: string;
  operators: Operator[];
}

export function Summary({ engine, operators }: SummaryProps) {
  if (operators.every(({ actual }) => actual === null)) {
    return (
      <>
        {engine} planned {formatNumber(operators.length)}{" "}
        <Term name="operator">{operators.length === 1 ? "operator" : "operators"}</Term>, but ran nothing. Add{" "}
        <code>ANALYZE</code> to see the true rows and the times.
      </>
    );
  }
  const cause = worstCause(operators);
  const slowest = greatest(operators, "milliseconds");
  const isJudged = operators.some(({ error }) => error !== null);
  return (
    <>
      {cause && (
        <>
          {engine} expected <b>{formatRows(cause.estimate ?? 0)}</b> from{" "}
          <span class="chip role-bad">{cause.title}</span> and got <b>{formatNumber(cause.actual ?? 0)}</b>
          {cause.loops > 1 && ", over all of its loops"}.
        </>
      )}
      {!cause && isJudged && `${engine} misjudged no count of rows by as much as ${NOTABLE_ERROR}×.`}
      {!isJudged && `${engine}'s plan has no estimate that can be checked against its rows.`}{" "}
      {slowest && (
        <>
          The most time, <b>{formatMilliseconds(slowest.milliseconds ?? 0)}</b>, went to{" "}
          {slowest === cause ? "that same operator" : <b>{slowest.title}</b>}.
        </>
      )}
    </>
  );
}
