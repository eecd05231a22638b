import { useState } from "preact/hooks";
import { Graph, type GraphGroup } from "../../draw/Graph";
import type { GraphShape, Sandbox } from "../../generated";
import { useEngine, useSession } from "../../state/hooks";
import { Card, Scroller } from "../../ui/Card";
import { Button } from "../../ui/controls";
import { classes, formatNumber, plural, rowLabels } from "../../ui/format";
import { Num } from "../../ui/Num";
import { Problem } from "../../ui/Problem";
import { Slider } from "../../ui/Slider";
import { Tabs } from "../../ui/Tabs";
import { SandboxTables } from "./SandboxTables";
import { MAX_RELATIONS, namesAt, Sketch } from "./sketch";

const SHAPES: GraphShape[] = ["chain", "cycle", "star", "snowflake", "clique", "random"];

const options = <T extends string>(values: T[]) => values.map((value) => ({ value, label: value }));

function Counts({ sandbox: { counts, cliffs } }: { sandbox: Sandbox }) {
  const rows = [
    ["bushy trees", counts.bushyTrees],
    ["left-deep orders, n!", counts.orders],
    ["left-deep DP's joins", counts.leftDeepJoins],
    ["connected subsets", counts.connectedSets],
    ["pairs", counts.pairs],
  ] as const;
  // Trees soon dwarf the rest, so the scale stops where the counts that matter do.
  const most = Math.log(Math.max(1e8, counts.pairs ?? 0, counts.leftDeepJoins ?? 0));
  const share = (value: number) => Math.min(1, Math.log(Math.max(1, value)) / most);
  const cliff = cliffs.pastGate
    ? `from ${cliffs.relationGate} relations on`
    : `at ${formatNumber(cliffs.pairBudget)} pairs`;
  const isPast = cliffs.pastGate || cliffs.pastBudget;
  return (
    <div>
      <table class="sandbox-counts" aria-label="Size of the search">
        <tbody>
          {rows.map(([name, value]) => (
            <tr key={name}>
              <td>{name}</td>
              <td>
                <span
                  class={classes(
                    "race-measure",
                    name === "pairs" && (cliffs.pastBudget ? "role-bad" : "role-kept"),
                  )}
                >
                  {value === null ? <span>over 1M</span> : <Num value={value} />}
                  <i
                    class={name === "pairs" ? "cliff" : undefined}
                    style={{ "--share": share(value ?? Infinity), "--cliff": share(cliffs.pairBudget) }}
                  />
                </span>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      <p class="note">
        <span class={classes("chip", isPast ? "role-bad" : "role-kept")}>
          {isPast ? `DuckDB turns greedy ${cliff}` : "DuckDB searches this exactly"}
        </span>{" "}
        The marks are its cliffs: {cliffs.relationGate} relations, {formatNumber(cliffs.pairBudget)} pairs.
      </p>
    </div>
  );
}

/** Two clicks draw an edge. A hyperedge collects each of its sides first. */
function Drawing() {
  const sketch = useSession().service(Sketch);
  const { relations, edges } = sketch.graph.value;
  const { names } = sketch;
  const [hyper, setHyper] = useState<0 | 1>();
  const [picked, setPicked] = useState<string[][]>([[], []]);
  const [left = [], right = []] = picked.map((side) => side.filter((name) => names.includes(name)));
  const positions = (side: string[]) => side.map((name) => names.indexOf(name));

  function finish(other: string[]) {
    if (other.length > 0) sketch.addEdge(left, other);
    setPicked([[], []]);
    setHyper(undefined);
  }
  function onNode(index: number) {
    const name = names[index] ?? "";
    if (hyper === undefined && left.length > 0) return finish(left.includes(name) ? [] : [name]);
    const toggled = (side: string[], at: number) =>
      at === (hyper ?? 0) && !side.includes(name) ? [...side, name] : side.filter((other) => other !== name);
    setPicked([left, right].map(toggled));
  }
  const groups: GraphGroup[] = [
    { nodes: positions(left), role: "subgraph" },
    { nodes: positions(right), role: "complement" },
  ];
  function prompt(): [hint: string, action: string, isReady: boolean, next: () => void] {
    if (hyper === undefined)
      return ["Choose two nodes to draw an edge.", "Draw a hyperedge", true, () => setHyper(0)];
    if (hyper === 0)
      return ["Choose the nodes of one side.", "Now the other side", left.length > 0, () => setHyper(1)];
    const hasBoth = left.length > 0 && right.length > 0;
    return ["Choose the nodes of the other side.", "Add the hyperedge", hasBoth, () => finish(right)];
  }
  const [hint, action, isReady, next] = prompt();
  return (
    <>
      <Graph
        label="Sandbox graph"
        nodes={names.map((name) => ({ label: name, details: rowLabels(relations[name] ?? 0) }))}
        edges={edges.map(({ between: [a, b], selectivity }) => ({
          left: positions(namesAt(a)),
          right: positions(namesAt(b)),
          label: formatNumber(selectivity),
        }))}
        {...{ groups, onNode }}
      />
      <div class="row">
        <span class="note grow">{hint}</span>
        <Button class="small" disabled={!isReady} onClick={next}>
          {action}
        </Button>
        {hyper !== undefined && (
          <Button class="small" onClick={() => finish([])}>
            Cancel
          </Button>
        )}
        <Button class="small" disabled={names.length >= MAX_RELATIONS} onClick={() => sketch.addRelation()}>
          Add a node
        </Button>
      </div>
    </>
  );
}

export function SandboxDialog() {
  const session = useSession();
  const sketch = session.service(Sketch);
  const recipe = sketch.recipe.value;
  const {
    value: sandbox,
    error,
    pending,
  } = useEngine(sketch.names.length > 0 && "sandbox", sketch.graph.value);
  const [page, setPage] = useState<"Rows and selectivities" | "SQL">("Rows and selectivities");
  const generate = (change: Partial<typeof recipe>) => {
    sketch.recipe.value = { ...recipe, ...change };
  };

  function plan() {
    if (!sandbox) return;
    const { profile, settings } = session.scenario.value;
    const kept = Object.entries(settings ?? {}).filter(([key]) => key !== "search.tree");
    const title = `A graph of ${plural(sandbox.counts.relations, "relation")}`;
    session.open({ scenario: { ...sandbox.scenario, title, profile, settings: Object.fromEntries(kept) } });
  }
  const actions = (
    <Button class="primary" disabled={!sandbox || pending} onClick={plan}>
      Plan this graph
    </Button>
  );
  return (
    <Card title="Graph sandbox" actions={actions}>
      <div class="split grow">
        <div class="stack">
          <div class="row">
            <Tabs
              label="Shape"
              options={options(SHAPES)}
              value={recipe.shape}
              onChange={(shape) => generate({ shape })}
            />
            <Button class="small" onClick={() => generate({ seed: recipe.seed + 1 })}>
              New numbers
            </Button>
            {sketch.replaced.value && (
              <Button class="small" onClick={() => sketch.restore()}>
                Back to my graph
              </Button>
            )}
          </div>
          <div class="row sandbox-size">
            <b>n = {sketch.names.length}</b>
            <Slider
              label="Relations"
              value={recipe.size}
              min={2}
              max={MAX_RELATIONS}
              step={1}
              marks={sandbox && [sandbox.cliffs.relationGate]}
              onChange={(size) => generate({ size })}
            />
          </div>
          <Drawing />
        </div>
        <div class="stack">
          <Problem error={error} />
          {sandbox && <Counts sandbox={sandbox} />}
          <Tabs
            label="The problem"
            options={options<typeof page>(["Rows and selectivities", "SQL"])}
            value={page}
            onChange={setPage}
          />
          {page === "SQL" ? (
            <Scroller class="well grow" label="SQL">
              <pre>{`${sandbox?.scenario.schema}\n${sandbox?.scenario.query}`}</pre>
            </Scroller>
          ) : (
            <SandboxTables />
          )}
        </div>
      </div>
    </Card>
  );
}
