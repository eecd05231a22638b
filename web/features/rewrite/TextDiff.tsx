import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { areaOf, revealMost } from "../../draw/reveal";
import type { DiffLine } from "../../generated";
import { useSession, useStep } from "../../state/hooks";
import { useLinks } from "../../state/links";
import { Scroller } from "../../ui/Card";
import { plural } from "../../ui/format";

const SIGNS = { same: "", removed: "−", added: "+" };
const ROLES = { same: undefined, removed: "role-dropped", added: "role-changed" };
/** Unchanged lines that are kept on each side of a change. */
const CONTEXT = 1;

/** The lines near a change, and in place of each run of others, its length. */
function withContext(lines: DiffLine[]): (DiffLine | number)[] {
  const shown: (DiffLine | number)[] = [];
  for (const [index, line] of lines.entries()) {
    const near = lines.slice(Math.max(0, index - CONTEXT), index + CONTEXT + 1);
    const last = shown.at(-1);
    if (near.some(({ change }) => change !== "same")) shown.push(line);
    else if (typeof last === "number") shown[shown.length - 1] = last + 1;
    else shown.push(1);
  }
  return shown;
}

/** An operator's name, conditions and columns, with what separates them at the odd places. */
const partsOf = (text: string) => text.split(/([:;,] | AND )/);

/** A line, with a mark on each part that the same operator lacks on the other side of the change. */
function Marked({ line, lines }: { line: DiffLine; lines: DiffLine[] }) {
  const other = lines.find(({ node, change }) => node === line.node && change !== line.change);
  if (!other) return line.text;
  const kept = new Set(partsOf(other.text));
  const Mark = line.change === "added" ? "ins" : "del";
  return partsOf(line.text).map((part, index) =>
    index % 2 === 1 || kept.has(part) ? part : <Mark key={index}>{part}</Mark>,
  );
}

/** A plan as text, with the lines that go and those that come. It keeps the step's operators in sight. */
export function TextDiff({ lines }: { lines: DiffLine[] }) {
  const links = useLinks();
  const step = useStep();
  const selected = useSession().selection.value?.node;
  const shown = useMemo(() => withContext(lines), [lines]);

  const list = useRef<HTMLDivElement>(null);
  function bringIntoSight(node: number | undefined) {
    const rows = [...(list.current?.querySelectorAll<HTMLElement>(`[data-line="${node}"]`) ?? [])];
    if (list.current?.parentElement) revealMost(list.current.parentElement, rows.map(areaOf).reverse());
  }
  const changed = lines.filter(({ change }) => change !== "same").map(({ node }) => node);
  const subject = changed.find((node) => step?.kind === "rule" && step.nodes.includes(node)) ?? changed[0];
  useLayoutEffect(() => bringIntoSight(subject), [subject, lines]);
  useLayoutEffect(() => bringIntoSight(selected), [selected]);

  // A deep plan is indented less, so that its leaves keep room for their text.
  const depths = shown.flatMap((line) => (typeof line === "number" ? [] : [line.depth]));
  const least = Math.min(...depths);
  const indent = Math.min(2, 12 / Math.max(1, Math.max(...depths) - least));
  return (
    <Scroller label="The plan, with its changes" class="grow plan-diff-scroller">
      <div ref={list} class="plan-diff mono">
        {shown.map((line, index) =>
          typeof line === "number" ? (
            <div key={index} class="plan-diff-gap">
              {plural(line, "unchanged operator")}
            </div>
          ) : (
            <div
              key={index}
              data-line={line.node}
              {...links.props({ nodes: [line.node] }, ROLES[line.change])}
            >
              <b>{SIGNS[line.change]}</b>
              <span style={{ marginLeft: `${(line.depth - least) * indent}ch` }}>
                <Marked line={line} lines={lines} />
              </span>
            </div>
          ),
        )}
      </div>
    </Scroller>
  );
}
