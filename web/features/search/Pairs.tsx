import { useRef, useState } from "preact/hooks";
import * as v from "valibot";
import type { PairFilter, PairView, Verdict } from "../../generated";
import { field } from "../../state/field";
import { useField, useRun, useSession, useStep } from "../../state/hooks";
import { useLinks } from "../../state/links";
import { Card } from "../../ui/Card";
import { Checkbox, Select } from "../../ui/controls";
import { classes, formatNames, formatNumber, plural } from "../../ui/format";
import { useSize } from "../../ui/hooks";
import { IconButton } from "../../ui/Icon";
import { Num } from "../../ui/Num";
import { type Row, useNumberWidth, VirtualTable } from "../../ui/VirtualTable";
import { aliasesOf, selectedIn, useBlock } from "./block";
import { NoJoin } from "./QueryGraph";
import { layOutSets, SetDots, SetNames } from "./SetColumns";

const KINDS: Record<string, PairFilter> = {
  "all pairs": {},
  "first of each subgraph": { newSubgraph: true },
  "first for each set": { verdicts: ["inserted"] },
  improvements: { verdicts: ["improved"] },
  ties: { verdicts: ["wonTie", "lostTie"] },
  dropped: { verdicts: ["rejected", "lostTie"] },
};

const KIND = field("pairs.kind", v.picklist(Object.keys(KINDS)), "all pairs");
const OR_INPUT = field("pairs.orInput", v.boolean(), false);

const VERDICTS: Record<Verdict, string> = {
  inserted: "first plan",
  improved: "improved",
  wonTie: "won a tie",
  lostTie: "lost a tie",
  rejected: "dropped",
};

const OUTCOME_WIDTH = 80;
const PADDING = 10;
const SCROLL_BAR = 12;

/** The search's pairs, filtered. With a set selected, they are the candidates that competed for it. */
export function Pairs() {
  const session = useSession();
  const links = useLinks();
  const step = session.step.value;
  const { graph, none } = useBlock();
  const frame = useRef<HTMLDivElement>(null);
  const { width } = useSize(frame);
  const [kind, setKind] = useField(KIND);
  const [orInput, setOrInput] = useField(OR_INPUT);
  const [[first, count], setWindow] = useState<[number, number]>([0, 16]);

  const set = selectedIn(session, graph);
  const filter = { ...KINDS[kind], ...(set?.length === 1 ? { relation: set[0] } : { set, orInput }) };
  const listed = useRun(graph && "pairs", step, filter, first, count).value;
  const shownStep = useStep();
  const current = shownStep && "pair" in shownStep ? shownStep.pair : undefined;
  const pairs = listed?.pairs ?? [];
  const pairWidth = useNumberWidth([pairs.at(-1)?.pair], 40);
  const costWidth = useNumberWidth(
    pairs.map(({ cost }) => cost),
    56,
  );
  const fixedWidth = Number.parseFloat(pairWidth) + Number.parseFloat(costWidth) + OUTCOME_WIDTH;
  const aliases = graph ? aliasesOf(graph) : [];
  const sets = layOutSets(aliases, width - fixedWidth - PADDING - SCROLL_BAR);

  function goTo(target: number | null) {
    if (target === null) return session.notify("There is no such pair in that direction.");
    session.change(() => {
      session.goTo(target);
      session.select(set && { relations: set });
    });
  }
  const seek = (forward: boolean) => session.run.seek(step, forward, filter).then(goTo, session.report);

  function toRow(pair: PairView | undefined): Row | undefined {
    if (!pair) return undefined;
    const text = [pair.left, pair.right].map((names) => names.join(", ")).join(` ${pair.symbol} `);
    const positions = (names: string[]) => names.map((name) => aliases.indexOf(name));
    const parts = [
      { relations: positions(pair.left), role: "subgraph" as const },
      { relations: positions(pair.right), role: "complement" as const },
    ];
    const isFuture = pair.step > step;
    const verdict = pair.holds ? "best so far" : VERDICTS[pair.verdict];
    return {
      props: {
        title: text,
        class: classes(
          "memo-row",
          pair.holds && "role-kept",
          isFuture && "muted",
          pair.pair === current && "selected",
        ),
        onClick: () => goTo(pair.step),
        ...links.hover({ relations: [...pair.left, ...pair.right] }),
      },
      cells: [
        // The click rises to the row; the button is for the keyboard.
        <Num key="pair" value={pair.pair} onClick={() => {}} />,
        <SetDots key="sets" layout={sets} parts={parts} label={text} />,
        <Num key="cost" value={pair.cost} />,
        isFuture ? "to come" : verdict,
      ],
    };
  }

  const hint = listed && `${formatNumber(listed.reached)} of ${plural(listed.total, "pair")}`;
  return (
    <Card title="Pairs" class="memo" hint={hint}>
      {none && <NoJoin />}
      {graph && (
        <div class="row no-export pair-filter">
          <Select
            class="small"
            label="Pairs to list"
            value={kind}
            options={Object.keys(KINDS)}
            onChange={setKind}
          />
          <span class="note grow">
            {set ? `${set.length > 1 ? "competing for" : "holding"} ${formatNames(set, 20)}` : "for any set"}
          </span>
          {set && set.length > 1 && (
            <Checkbox class="note" checked={orInput} onChange={setOrInput}>
              or using it
            </Checkbox>
          )}
          <span>
            <IconButton icon="previous" label="Previous such pair" onClick={() => seek(false)} />
            <IconButton icon="next" label="Next such pair" onClick={() => seek(true)} />
          </span>
        </div>
      )}
      <div ref={frame} class="set-table">
        {graph && listed && (
          <VirtualTable
            label="Pairs"
            columns={[
              { title: "pair", width: pairWidth },
              { title: "subgraph and complement", head: <SetNames layout={sets} parts={[]} /> },
              { title: "cost", right: true, width: costWidth, sticky: true },
              { title: "outcome", width: `${OUTCOME_WIDTH}px`, sticky: true },
            ]}
            count={listed.total}
            rowHeight={24}
            headHeight={sets.height + 2}
            minWidth={sets.width + PADDING + fixedWidth}
            row={(index) => toRow(listed.pairs[index - listed.first])}
            reveal={Math.max(0, listed.reached - (shownStep?.kind === "pair" ? 0 : 1))}
            onWindow={(...rows) => setWindow(rows)}
          />
        )}
      </div>
    </Card>
  );
}
