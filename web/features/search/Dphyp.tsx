import { useLayoutEffect, useRef } from "preact/hooks";
import { revealElement } from "../../draw/reveal";
import { useField, useSession } from "../../state/hooks";
import { Card } from "../../ui/Card";
import { Button } from "../../ui/controls";
import { classes, formatNames } from "../../ui/format";
import { Table } from "../../ui/Table";
import { useBlock } from "./block";
import { DEPTH, shownDepth, useInspection } from "./inspection";
import { NoJoin } from "./QueryGraph";

/** About so many letters of a set’s names are listed. The graph shows the chosen call’s sets whole. */
const LISTED = 12;

/** Why a step has no calls to show. */
function NoCalls() {
  const { search } = useBlock();
  const progress = useSession().planned.value?.outline.searches[search?.block ?? -1];
  const step = useSession().step.value;
  const hasEnded = progress?.fallbacks.some((fallback) => fallback.step <= step);
  if (progress?.forced) return <p class="note">The tree is forced, so DPhyp does not run.</p>;
  if (hasEnded) return <p class="note">DPhyp is not running here: {progress?.algorithm} took over.</p>;
  return <p class="note">Step to one of DPhyp’s pairs to see the calls that led to it.</p>;
}

/** The pseudocode, with the line that is running in sight. */
export function InsideDphyp() {
  const inside = useInspection("dphyp");
  const current = useRef<HTMLLIElement>(null);
  useLayoutEffect(() => {
    const scroller = current.current?.closest(".scroller");
    if (current.current && scroller) revealElement(scroller, current.current);
  }, [inside]);

  return (
    <Card title="Inside DPhyp">
      {inside === null && <NoJoin />}
      {inside?.line === null && <NoCalls />}
      <ol class="pseudocode" aria-label="Pseudocode">
        {inside?.pseudocode.map((text, line) => (
          <li
            key={line}
            ref={line === inside.line ? current : undefined}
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
  const { graph } = useBlock();
  const stack = useInspection("call-stack")?.stack ?? [];
  const [depth, setDepth] = useField(DEPTH);
  if (!graph || stack.length === 0)
    return (
      <Card title="Call stack">
        <NoCalls />
      </Card>
    );

  const shown = shownDepth(depth, stack);
  const pick = (at: number) => setDepth(at === stack.length - 1 ? null : at);
  const named = (set: number[]) => set.map((index) => graph.relations[index]?.alias ?? "");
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
              {[set, neighbourhood, forbidden, chosen].map(named).map((names, column) => (
                <td key={column} title={names.join(", ")}>
                  {names.length > 1 ? formatNames(names, LISTED) : (names[0] ?? "–")}
                </td>
              ))}
            </tr>
          ))
          .reverse()}
      </Table>
    </Card>
  );
}
