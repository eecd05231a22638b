import { useLayoutEffect, useState } from "preact/hooks";
import { useRun, useSession } from "../../state/hooks";
import { Card } from "../../ui/Card";
import { classes } from "../../ui/format";
import { useBlock } from "../join/block";
import { NoJoin } from "../join/QueryGraph";
import { Inspection, namesOf } from "./shared";

/** The pseudocode and the call stack. The query graph shows the chosen call's neighbourhood meanwhile. */
export function InsideDphyp() {
  const session = useSession();
  const { graph, none } = useBlock();
  const inside = useRun("dphypAt", session.step.value).value;
  const [picked, setPicked] = useState<number>();
  const stack = inside?.stack ?? [];
  const call = stack[picked ?? -1] ?? stack.at(-1);

  const { call: shown } = session.service(Inspection);
  useLayoutEffect(() => {
    shown.value = call;
    return () => {
      shown.value = undefined;
    };
  }, [call, shown]);

  if (!graph || !inside) return <Card title="Inside DPhyp">{none && <NoJoin />}</Card>;
  const list = (set: number[]) => namesOf(graph, set).join(", ") || "–";
  return (
    <Card title="Inside DPhyp" class="lab-dphyp">
      <ol class="lab-code" aria-label="Pseudocode">
        {inside.pseudocode.map((text, line) => (
          <li
            key={line}
            class={classes(
              line === inside.line && "current",
              stack.some((each) => each.line === line) && "calling",
            )}
            style={{ "--depth": text.search(/\S/) }}
            aria-current={line === inside.line ? "step" : undefined}
          >
            {text.trim()}
          </li>
        ))}
      </ol>
      {stack.length === 0 ? (
        <p class="note">Step to one of DPhyp's pairs to see the calls that led to it.</p>
      ) : (
        <table class="lab-stack" aria-label="Call stack">
          <thead>
            <tr>
              <th>call stack</th>
              <th>set</th>
              <th>neighbours</th>
              <th>forbidden</th>
              <th>trying</th>
            </tr>
          </thead>
          <tbody>
            {stack.map((each, depth) => (
              <tr key={depth} class={each === call ? "role-changed" : undefined}>
                <td>
                  <button
                    type="button"
                    class="link"
                    title="Show this call's neighbours and forbidden set on the graph"
                    aria-pressed={each === call}
                    onClick={() => setPicked(depth === stack.length - 1 ? undefined : depth)}
                  >
                    {each.procedure}
                  </button>
                </td>
                <td>{list(each.set)}</td>
                <td>{list(each.neighbourhood)}</td>
                <td>{list(each.forbidden)}</td>
                <td>{list(each.chosen)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </Card>
  );
}
