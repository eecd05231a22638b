import { useLayoutEffect, useRef, useState } from "preact/hooks";
import * as v from "valibot";
import { revealElement } from "../../draw/reveal";
import type { PassView } from "../../generated";
import { field } from "../../state/field";
import { useField, useRun, useSession, useSlowRun } from "../../state/hooks";
import { Caption } from "../../ui/Caption";
import { Card, Scroller } from "../../ui/Card";
import { Button, Checkbox } from "../../ui/controls";
import { plural } from "../../ui/format";
import { drag } from "../../ui/hooks";
import { Icon } from "../../ui/Icon";
import { Problem } from "../../ui/Problem";
import { changePipeline, turnOf, useCurrentPass } from "./current";
import { matches } from "./names";
import { PassRow } from "./PassRow";
import { SearchBox } from "./SearchBox";

/** How long (ms) planning is repeated to time the passes. */
const TIMING = 25;

const SEARCH = field("passes.search", v.string(), "");
const ALL = field("passes.all", v.boolean(), false);
const UNFOLDED = field("passes.unfolded", v.array(v.string()), []);

/** A pass, by its position, or a run of passes that is folded away. */
type Entry = number | number[];

const isNotable = ({ outcome, stage }: PassView) =>
  outcome === "changed" || outcome === "disabled" || stage === "search";

const isFound = (search: string, { name, description, rules }: PassView) =>
  matches(search, [name, description, ...rules.map(({ rule }) => rule)]);

const positionsOf = (passes: PassView[], isWanted: (pass: PassView) => boolean) =>
  passes.flatMap((pass, position) => (isWanted(pass) ? [position] : []));

function fold(passes: PassView[], isShown: (pass: PassView, position: number) => boolean): Entry[] {
  const entries: Entry[] = [];
  for (const [position, pass] of passes.entries()) {
    const last = entries.at(-1);
    if (isShown(pass, position)) entries.push(position);
    else if (Array.isArray(last)) last.push(position);
    else entries.push([position]);
  }
  return entries;
}

/** Every slot of the pipeline: what it did, how long it took, and a switch and a handle to experiment with. */
export function PassListView() {
  const session = useSession();
  const { value: passes = [], error, pending } = useRun("passes");
  const loss = useRun("passLoss").value;
  const times = useSlowRun("passTimes", TIMING).value;
  const current = useCurrentPass();
  const [search, setSearch] = useField(SEARCH);
  const [all, setAll] = useField(ALL);
  const [unfolded, setUnfolded] = useField(UNFOLDED);
  const [dragged, setDragged] = useState<{ from: number; to: number }>();
  const list = useRef<HTMLOListElement>(null);

  // The switches answer at once, before the engine has planned again.
  const [switchedOff, setSwitchedOff] = useState<string[]>();
  const isPlanned = !pending && session.planned.value?.scenario === session.scenario.value;
  useLayoutEffect(() => setSwitchedOff((names) => (isPlanned ? undefined : names)), [isPlanned]);
  const disabled =
    switchedOff ?? passes.filter(({ outcome }) => outcome === "disabled").map(({ name }) => name);

  useLayoutEffect(() => {
    const [row, box] = [list.current?.querySelector<HTMLElement>(".current"), list.current?.parentElement];
    if (row && box) revealElement(box, row);
  }, [current, passes, session.step.value]);

  const unfold = (positions: number[]) =>
    setUnfolded([
      ...new Set([...unfolded, ...positions.flatMap((position) => passes[position]?.name ?? [])]),
    ]);
  const movable = positionsOf(passes, (pass) => !pass.pinned);

  function move(from: number, to: number | undefined) {
    if (to === undefined || from === to) return;
    const order = movable.filter((position) => position !== from);
    order.splice(movable.indexOf(to), 0, from);
    const names = order.map((position) => passes[position]?.name ?? "");
    void changePipeline(session, () => {
      unfold([from, to]);
      session.set("passes.order", names);
    });
  }

  function startDrag(from: number, event: PointerEvent) {
    let to = from;
    const follow = ({ clientY }: PointerEvent) => {
      const rows = [...(list.current?.querySelectorAll<HTMLElement>("[data-movable]") ?? [])];
      const row = rows.find((row) => clientY < row.getBoundingClientRect().bottom) ?? rows.at(-1);
      to = Number(row?.dataset.movable ?? from);
      setDragged({ from, to });
    };
    drag(event, follow, () => {
      setDragged(undefined);
      move(from, to);
    });
  }

  function toggle(position: number, name: string, isOn: boolean) {
    const names = [...new Set(disabled.filter((other) => other !== name)), ...(isOn ? [] : [name])];
    setSwitchedOff(names);
    void changePipeline(session, () => {
      unfold([position]);
      session.set("passes.disabled", names.length > 0 ? names : undefined);
    });
  }

  const showAll = (wanted: boolean) =>
    session.change(() => {
      setAll(wanted);
      setUnfolded([]);
    });

  const reset = () =>
    changePipeline(session, () => {
      session.set("passes.disabled", undefined);
      session.set("passes.order", undefined);
    });

  const isShown = (pass: PassView, position: number) =>
    all || isNotable(pass) || position === current || unfolded.includes(pass.name);
  const entries = search ? positionsOf(passes, (pass) => isFound(search, pass)) : fold(passes, isShown);
  const longest = Math.max(...(times ?? [0]));

  return (
    <Card
      title="Passes"
      actions={
        <>
          <SearchBox label="Search the passes" value={search} onChange={setSearch} />
          <Checkbox class="note no-export" checked={all} onChange={showAll}>
            All
          </Checkbox>
        </>
      }
    >
      <Problem error={error} />
      {loss && (
        <div class="pass-loss well" role="status">
          <Caption parts={loss.caption} />
          <Button class="small no-export" onClick={reset}>
            Restore
          </Button>
        </div>
      )}
      <Scroller label="The pipeline" class="grow pass-scroller">
        <ol class="pass-list" ref={list}>
          {entries.map((entry) => {
            if (Array.isArray(entry))
              return (
                <li key={`fold ${entry[0]}`} class="pass-fold">
                  <Button
                    class="quiet small"
                    title={entry.map((position) => passes[position]?.name).join(", ")}
                    onClick={() => unfold(entry)}
                  >
                    <Icon name="right" size={12} />
                    {plural(entry.length, "pass", "passes")} changed nothing
                  </Button>
                </li>
              );
            const pass = passes[entry];
            if (!pass) return null;
            // A row keeps its key, and so its focus, as it moves.
            return (
              <PassRow
                key={`${pass.name} ${turnOf(passes, entry)}`}
                pass={pass}
                position={entry}
                isCurrent={entry === current}
                isOn={!disabled.includes(pass.name)}
                time={times?.length === passes.length ? times[entry] : undefined}
                longest={longest}
                dragged={dragged}
                onToggle={(isOn) => toggle(entry, pass.name, isOn)}
                onDrag={(event) => startDrag(entry, event)}
                onNudge={(by) => move(entry, movable[movable.indexOf(entry) + by])}
              />
            );
          })}
        </ol>
        {all && !search && (
          <p class="note">
            All but decorrelate and index_selection are the slots of DuckDB's development commit 6c0c1a68.
            DuckDB 2.0.1 adds self_join_aggregate, aggregate_reuse, redundant_order_keys,
            projection_placement, scalar_fn_pushdown and a second unused_columns.
          </p>
        )}
        {search && entries.length === 0 && <p class="empty">No pass matches “{search}”.</p>}
      </Scroller>
    </Card>
  );
}
