// A pasted plan as a table: each operator's rows, expected and counted, and its own time.

import { useLayoutEffect, useRef } from "preact/hooks";
import { revealElement } from "../../draw/reveal";
import { Scroller } from "../../ui/Card";
import { classes, formatMilliseconds, plural } from "../../ui/format";
import { Num } from "../../ui/Num";
import { describeError, type Operator, worstCause } from "./operators";

interface OperatorTableProps {
  label: string;
  operators: Operator[];
  hasRun: boolean;
}

export function OperatorTable({ label, operators, hasRun }: OperatorTableProps) {
  const body = useRef<HTMLTableSectionElement>(null);
  useLayoutEffect(() => {
    const cause = worstCause(operators);
    const row = cause && body.current?.rows[operators.indexOf(cause)];
    const scroller = row?.closest<HTMLElement>(".scroller");
    if (row && scroller) revealElement(scroller, row);
  }, [operators]);
  const longest = Math.max(0, ...operators.map(({ milliseconds }) => milliseconds ?? 0));
  const deepest = Math.max(1, ...operators.map(({ depth }) => depth));
  return (
    <Scroller label="Operators" class="real-operators">
      <table aria-label={label} style={{ "--deepest": deepest }}>
        <thead>
          <tr>
            <th>operator</th>
            <th class="right">{hasRun ? "rows expected → got" : "rows expected"}</th>
            {longest > 0 && <th>own time</th>}
          </tr>
        </thead>
        <tbody ref={body}>
          {operators.map((operator) => (
            <OperatorRow key={operator.id} {...{ operator, longest }} />
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}

function OperatorRow({ operator, longest }: { operator: Operator; longest: number }) {
  const { title, details, depth, loops, remark, estimate, actual, milliseconds, isCause } = operator;
  return (
    <tr class={classes(isCause && "role-bad")}>
      <th scope="row" style={{ "--depth": depth }}>
        <span class="real-title">{title}</span>{" "}
        <span class="note">{[loops > 1 && plural(loops, "loop"), remark].filter(Boolean).join(", ")}</span>{" "}
        {details.length > 0 && <code>{details.join(" · ")}</code>}
      </th>
      <td class="right real-rows">
        <Num rows value={estimate} />
        {actual !== null && (
          <>
            {" "}
            →&nbsp;
            <Num value={actual} />
          </>
        )}
        {isCause && <small>{describeError(operator)}</small>}
      </td>
      {longest > 0 && (
        <td class="real-time">
          {milliseconds !== null && (
            <span>
              <i style={{ "--share": milliseconds / longest }} />
              {formatMilliseconds(milliseconds)}
            </span>
          )}
        </td>
      )}
    </tr>
  );
}
