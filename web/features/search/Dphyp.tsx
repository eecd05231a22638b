import { useLayoutEffect } from "preact/hooks";
import { useRun, useSession } from "../../state/hooks";
import { Card } from "../../ui/Card";
import { Button } from "../../ui/controls";
import { classes } from "../../ui/format";
import { Table } from "../../ui/Table";
import { useBlock } from "./block";
import { Inspection } from "./inspection";
import { NoJoin } from "./QueryGraph";

/** The pseudocode. While it is in sight, so are the call stack and, on the query graph, the neighbourhood. */
export function InsideDphyp() {
  const session = useSession();
  const inside = useRun("dphypAt", session.step.value).value;
  const { stack } = session.service(Inspection);
  useLayoutEffect(() => {
    stack.value = inside?.stack ?? [];
  }, [inside, stack]);
  useLayoutEffect(
    () => () => {
      stack.value = undefined;
    },
    [stack],
  );

  return (
    <Card title="Inside DPhyp">
      {inside === null && <NoJoin />}
      <ol class="pseudocode" aria-label="Pseudocode">
        {inside?.pseudocode.map((text, line) => (
          <li
            key={line}
            class={classes(
              line === inside.line && "current",
              inside.stack.some((call) => call.line === line) && "calling",
            )}
            style={{ "--depth": text.search(/\S/) }}
            aria-current={line === inside.line ? "step" : undefined}
          >
            {text.trim()}
          </li>
        ))}
      </ol>
    </Card>
  );
}

export function CallStack() {
  const session = useSession();
  const { graph } = useBlock();
  const stack = useRun("dphypAt", session.step.value).value?.stack ?? [];
  const { depth } = session.service(Inspection);
  if (!graph || stack.length === 0)
    return (
      <Card title="Call stack">
        <p class="empty">Step to one of DPhyp's pairs to see the calls that led to it.</p>
      </Card>
    );

  const shown = Math.min(depth.value, stack.length - 1);
  const pick = (at: number) => {
    depth.value = at === stack.length - 1 ? Infinity : at;
  };
  const list = (set: number[]) => set.map((index) => graph.relations[index]?.alias).join(", ") || "–";
  return (
    <Card title="Call stack" hint="innermost first">
      <Table
        class="call-stack"
        label="Call stack"
        columns={["call", "set", "neighbours", "forbidden", "trying"]}
      >
        {stack
          .map(({ procedure, set, neighbourhood, forbidden, chosen }, at) => (
            <tr key={at} class={at === shown ? "role-changed" : undefined}>
              <td>
                <Button
                  class="link"
                  title="Show this call's neighbours and forbidden set on the graph"
                  aria-pressed={at === shown}
                  onClick={() => pick(at)}
                >
                  {procedure}
                </Button>
              </td>
              {[set, neighbourhood, forbidden, chosen].map((relations, column) => (
                <td key={column}>{list(relations)}</td>
              ))}
            </tr>
          ))
          .reverse()}
      </Table>
    </Card>
  );
}
