import { useMemo } from "preact/hooks";
import { Tree, type TreeNode } from "../../draw/Tree";
import type { RealComparison, RealNode } from "../../generated";
import { useEngine, useRun, useSession } from "../../state/hooks";
import { Card } from "../../ui/Card";
import { Button } from "../../ui/controls";
import { formatNumber } from "../../ui/format";
import { Num } from "../../ui/Num";
import { Problem } from "../../ui/Problem";
import { PastedPlan } from "./pasted";

/** An estimate that is off by this factor is marked. */
const NOTABLE_ERROR = 4;

function toTreeNode(node: RealNode, id: string): TreeNode {
  const { title, details, estimate, actual, loops, error, milliseconds, caveat, children } = node;
  const isBad = error !== null && error >= NOTABLE_ERROR;
  const time = milliseconds === null ? "" : `${formatNumber(milliseconds)} ms`;
  const figures = [
    time,
    isBad && `${formatNumber(error)}× off`,
    loops > 1 && `${formatNumber(loops)} loops`,
    caveat,
  ];
  return {
    id,
    title,
    line: [title, time].filter(Boolean).join(" · "),
    details: [[...figures, ...details].filter(Boolean).join(" · ")],
    rows: actual ?? estimate,
    edgeLabel:
      actual !== null && estimate !== null
        ? `${formatNumber(actual)} (est. ${formatNumber(estimate)})`
        : undefined,
    role: isBad ? "bad" : undefined,
    children: children.map((child, index) => toTreeNode(child, `${id}.${index}`)),
  };
}

function Comparison({ comparison }: { comparison: RealComparison }) {
  const session = useSession();
  const { verdict, theirTree, ourTree, counts, regret } = comparison;
  const believe = () => session.edit((draft) => Object.assign(draft, { cardinalities: counts }));
  return (
    <div class="stack">
      <p>{verdict}</p>
      <dl class="real-facts">
        <dt>Theirs</dt>
        <dd class="mono">{theirTree}</dd>
        <dt>Ours</dt>
        <dd class="mono">{ourTree}</dd>
        {counts.map(({ relations, rows }) => [
          <dt key="rows">
            <Num value={rows} /> rows
          </dt>,
          <dd key="set" class="mono">
            {relations.join(" ⋈ ")}
          </dd>,
        ])}
      </dl>
      {regret && (
        <p>
          Under these true counts our plan has a regret of <Num value={regret.regret} />.{" "}
          {regret.unmeasured.length > 0 &&
            `Unmeasured, and so estimated: ${regret.unmeasured.map((set) => set.join(" ⋈ ")).join("; ")}.`}
        </p>
      )}
      <div class="row">
        <Button disabled={counts.length === 0} onClick={believe}>
          Tell the optimizer these counts
        </Button>
        <Button onClick={() => session.set("search.tree", theirTree)}>Force their order</Button>
      </div>
    </div>
  );
}

export function RealPlanDialog() {
  const { text } = useSession().service(PastedPlan);
  const isGiven = text.value.trim() !== "";
  const read = useEngine(isGiven && "readRealPlan", text.value);
  const plan = isGiven && !read.error ? read.value : undefined;
  const compared = useRun(plan && "compareWithRealPlan", text.value);
  const root = useMemo(() => plan && toTreeNode(plan.root, "0"), [plan]);
  return (
    <Card title="A real plan">
      <div class="real-plan">
        <div class="stack">
          <textarea
            class="mono real-input"
            aria-label="The output of EXPLAIN"
            placeholder="Paste the output of EXPLAIN here"
            wrap="off"
            spellcheck={false}
            value={text.value}
            onInput={(event) => {
              text.value = event.currentTarget.value;
            }}
          />
          <p class="note">
            PostgreSQL's <code>EXPLAIN (ANALYZE)</code> as text or JSON, or DuckDB's{" "}
            <code>EXPLAIN (ANALYZE, FORMAT JSON)</code>. Nothing leaves this browser.
          </p>
          <Problem error={isGiven && read.error} />
          {plan && compared.error instanceof Object && (
            <p class="note">
              To compare it with ours, open its schema and its query: {(compared.error as Error).message}
            </p>
          )}
          {plan && !compared.error && compared.value && <Comparison comparison={compared.value} />}
        </div>
        <div class="real-tree">
          {plan ? (
            <Tree label={`${plan.engine}'s plan`} root={root} />
          ) : (
            <p class="empty">The plan is drawn here, even without a schema.</p>
          )}
        </div>
      </div>
    </Card>
  );
}
