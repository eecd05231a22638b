import { useState } from "preact/hooks";
import type { PairFilter, PairView, Verdict } from "../../generated";
import { useRun, useSession } from "../../state/hooks";
import { useLinks } from "../../state/links";
import { Card } from "../../ui/Card";
import { Checkbox, Select } from "../../ui/controls";
import { classes, formatNumber, plural } from "../../ui/format";
import { IconButton } from "../../ui/Icon";
import { Num } from "../../ui/Num";
import { type Row, useNumberWidth, VirtualTable } from "../../ui/VirtualTable";
import { useBlock } from "./block";
import { NoJoin } from "./QueryGraph";

const KINDS: Record<string, PairFilter> = {
  "all pairs": {},
  "first of each subgraph": { newSubgraph: true },
  "first for each set": { verdicts: ["inserted"] },
  improvements: { verdicts: ["improved"] },
  ties: { verdicts: ["wonTie", "lostTie"] },
  dropped: { verdicts: ["rejected", "lostTie"] },
};

const VERDICTS: Record<Verdict, string> = {
  inserted: "first plan",
  improved: "improved",
  wonTie: "won a tie",
  lostTie: "lost a tie",
  rejected: "dropped",
};

/** The search's pairs, filtered. With a set selected, they are the candidates that competed for it. */
export function Pairs() {
  const session = useSession();
  const links = useLinks();
  const step = session.step.value;
  const { graph, none } = useBlock();
  const [kind, setKind] = useState("all pairs");
  const [orInput, setOrInput] = useState(false);
  const [[first, count], setWindow] = useState<[number, number]>([0, 16]);

  const selected = session.selection.value?.relations;
  const set = selected?.every((name) => graph?.relations.some(({ alias }) => alias === name))
    ? selected
    : undefined;
  const filter = { ...KINDS[kind], ...(set?.length === 1 ? { relation: set[0] } : { set, orInput }) };
  const listed = useRun(graph && "pairs", step, filter, first, count).value;
  const costWidth = useNumberWidth(listed?.pairs.map(({ cost }) => cost) ?? [], 84);
  if (!graph || !listed) return <Card title="Pairs">{none && <NoJoin />}</Card>;

  function goTo(target: number | null) {
    if (target === null) return session.notify("There is no such pair in that direction.");
    session.goTo(target);
    session.select(set && { relations: set });
  }
  const seek = (forward: boolean) => session.run.seek(step, forward, filter).then(goTo, session.report);

  function toRow(pair: PairView | undefined): Row | undefined {
    if (!pair) return undefined;
    const [left, right] = [pair.left, pair.right].map((set) =>
      set.length > 1 ? `{${set.join(", ")}}` : set[0],
    );
    const isFuture = pair.step > step;
    const verdict = pair.holds ? "best so far" : VERDICTS[pair.verdict];
    return {
      props: {
        class: classes(
          "memo-row",
          pair.holds && "role-kept",
          isFuture && "muted",
          pair.step === step && "selected",
        ),
        onClick: () => goTo(pair.step),
        ...links.hover({ relations: [...pair.left, ...pair.right] }),
      },
      cells: [
        // The click rises to the row; the button is for the keyboard.
        <Num key="pair" value={pair.pair} onClick={() => {}} />,
        <span key="join" title={`${left} ${pair.symbol} ${right}`}>
          {left} <b>{pair.symbol}</b> {right}
        </span>,
        <Num key="cost" value={pair.cost} />,
        isFuture ? "to come" : verdict,
      ],
    };
  }

  return (
    <Card
      title="Pairs"
      class="memo"
      hint={`${formatNumber(listed.reached)} of ${plural(listed.total, "pair")}`}
    >
      <div class="row no-export pair-filter">
        <Select
          class="small"
          label="Pairs to list"
          value={kind}
          options={Object.keys(KINDS)}
          onChange={setKind}
        />
        <span class="note clip grow">
          {set
            ? `${set.length > 1 ? "competing for" : "holding"} ${set.join(", ")}`
            : "Select a set to see its candidates."}
        </span>
        {set && set.length > 1 && (
          <Checkbox class="note" checked={orInput} onChange={setOrInput}>
            or using it
          </Checkbox>
        )}
        <IconButton icon="previous" label="Previous such pair" onClick={() => seek(false)} />
        <IconButton icon="next" label="Next such pair" onClick={() => seek(true)} />
      </div>
      <VirtualTable
        label="Pairs"
        columns={[
          { title: "pair", width: "84px" },
          { title: "subgraph and complement" },
          { title: "cost", right: true, width: costWidth },
          { title: "outcome", width: "96px" },
        ]}
        count={listed.total}
        rowHeight={26}
        minWidth={400}
        row={(index) => toRow(listed.pairs[index - listed.first])}
        reveal={Math.max(0, listed.reached - 1)}
        onWindow={(...rows) => setWindow(rows)}
      />
    </Card>
  );
}
