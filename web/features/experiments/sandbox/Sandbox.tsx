// A query graph with no SQL: generated from a shape, or drawn and typed in as an exercise sheet gives it.

import { useMemo, useRef } from "preact/hooks";
import * as v from "valibot";
import type { GraphShape, Sandbox } from "../../../generated";
import { field } from "../../../state/field";
import { useEngine, useField, useSession } from "../../../state/hooks";
import { Card, Scroller } from "../../../ui/Card";
import { Button } from "../../../ui/controls";
import { classes, plural } from "../../../ui/format";
import { Problem } from "../../../ui/Problem";
import { Slider } from "../../../ui/Slider";
import { Tabs } from "../../../ui/Tabs";
import { Mistake } from "../Mistake";
import { Counts, SearchSize } from "./Counts";
import { firstMistake } from "./cells";
import { Drawing } from "./Drawing";
import { SandboxTables } from "./SandboxTables";
import { fromProblem, MAX_RELATIONS, SKETCH, type Sketch, toProblem } from "./sketch";

const SHAPES = ["chain", "cycle", "star", "snowflake", "clique", "random"] as const satisfies GraphShape[];
const PAGES = ["Rows and selectivities", "SQL"] as const;

const lasting = { lasting: true };
const whole = (least: number, most: number) =>
  v.pipe(v.number(), v.integer(), v.minValue(least), v.maxValue(most));
const RECIPE = field(
  "sandbox.recipe",
  v.object({ shape: v.picklist(SHAPES), size: whole(2, MAX_RELATIONS), seed: whole(0, 1e9) }),
  { shape: "chain", size: 5, seed: 1 },
  lasting,
);
/** The graph as it was last changed by hand. It is kept while a shape is shown in its place. */
const DRAWN = field("sandbox.graph", v.optional(SKETCH), undefined, {
  ...lasting,
  holds: () => "the graph that you drew in the sandbox",
});
const SHOWS_DRAWN = field("sandbox.showsGraph", v.boolean(), false, lasting);
const PAGE = field("sandbox.page", v.picklist(PAGES), PAGES[0], lasting);

const options = <T extends string>(values: readonly T[]) => values.map((value) => ({ value, label: value }));

function useSketch(): Sketch | undefined {
  const session = useSession();
  const { shape, size, seed } = session.get(RECIPE);
  const generated = useEngine("generateGraph", shape, size, seed).value;
  const shaped = useMemo(() => generated && fromProblem(generated), [generated]);
  return (session.get(SHOWS_DRAWN) && session.get(DRAWN)) || shaped;
}

export function SandboxView() {
  const session = useSession();
  const [page, setPage] = useField(PAGE);
  const sketch = useSketch();
  const mistake = useMemo(() => sketch && firstMistake(sketch), [sketch]);
  const problem = useMemo(() => (sketch && !mistake ? toProblem(sketch) : undefined), [sketch]);
  const { value, error } = useEngine(problem && "sandbox", problem ?? { relations: {}, edges: [] });
  // While a number is half typed, the last counts stay, dimmed, so that nothing moves under the typist.
  const last = useRef<Sandbox>(undefined);
  last.current = value ?? last.current;
  const [sandbox, stale] = [last.current, !value && "stale"];

  function draw(changed: Sketch) {
    if (session.get(SHOWS_DRAWN)) return session.put(DRAWN, changed);
    session.change(() => {
      session.put(SHOWS_DRAWN, true);
      session.put(DRAWN, changed);
    });
  }

  async function plan() {
    if (!problem) return;
    const { scenario, counts } = await session.engine.sandbox(problem);
    const { profile, settings: { "search.tree": _, ...settings } = {} } = session.scenario.value;
    const title = `A graph of ${plural(counts.relations, "table")}`;
    session.open({ scenario: { ...scenario, title, profile, settings } });
  }

  return (
    <div class="experiment">
      <Card title="Graph sandbox">
        <p class={classes("experiment-sentence steady", stale)}>
          {sandbox ? (
            <SearchSize sandbox={sandbox} />
          ) : (
            "How does the shape of a query decide the size of its search?"
          )}
        </p>
        <div class="sandbox">
          <div class="stack">
            <Recipe size={sketch?.relations.length} gate={sandbox?.cliffs.relationGate} />
            {sketch && <Drawing sketch={sketch} onChange={draw} />}
          </div>
          <div class="stack">
            {sandbox && (
              <div class={classes("stack sandbox-size", stale)}>
                <Counts sandbox={sandbox} />
              </div>
            )}
            <div class="row no-export">
              <Tabs label="The problem" options={options(PAGES)} value={page} onChange={setPage} />
              <span class="grow" />
              <Button
                class="primary"
                disabled={!problem || !!error}
                onClick={() => plan().catch(session.report)}
              >
                Plan this graph
              </Button>
            </div>
            {page === "SQL" ? (
              <Scroller class={classes("well sandbox-sql", stale)} label="SQL">
                <pre>{sandbox && `${sandbox.scenario.schema}\n${sandbox.scenario.query}`}</pre>
              </Scroller>
            ) : (
              sketch && <SandboxTables sketch={sketch} onChange={draw} />
            )}
          </div>
        </div>
      </Card>
      <div class="sandbox-problems">
        {mistake?.doubt && (
          <Mistake label={mistake.label} doubt={mistake.doubt} onMend={(text) => draw(mistake.with(text))} />
        )}
        <Problem error={error} />
      </div>
    </div>
  );
}

/** Chooses a shape, which takes the place of the graph that is shown. */
function Recipe({ size, gate }: { size: number | undefined; gate: number | undefined }) {
  const session = useSession();
  const [recipe, setRecipe] = useField(RECIPE);
  const [showsDrawn, setShowsDrawn] = useField(SHOWS_DRAWN);
  const hasDrawn = session.get(DRAWN) !== undefined;

  function generate(change: Partial<typeof recipe>) {
    if (!showsDrawn) return setRecipe({ ...recipe, ...change });
    session.change(() => {
      setShowsDrawn(false);
      setRecipe({ ...recipe, ...change });
    });
  }
  const shown = showsDrawn ? (size ?? recipe.size) : recipe.size;
  return (
    <div class="stack sandbox-recipe no-export">
      <div class="row">
        <Tabs
          label="Shape"
          options={options(hasDrawn ? ([...SHAPES, "my graph"] as const) : SHAPES)}
          value={showsDrawn ? "my graph" : recipe.shape}
          onChange={(shape) => (shape === "my graph" ? setShowsDrawn(true) : generate({ shape }))}
        />
      </div>
      <div class="sandbox-tables">
        <b>{plural(shown, "table")}</b>
        <Slider
          label="Tables"
          value={shown}
          min={2}
          max={MAX_RELATIONS}
          step={1}
          marks={gate ? [gate] : []}
          onChange={(size) => generate({ size })}
        />
        <Button class="small" onClick={() => generate({ seed: recipe.seed + 1 })}>
          New numbers
        </Button>
      </div>
    </div>
  );
}
