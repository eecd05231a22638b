// Filters travelling over the join graph, and the tables shrinking as they arrive.

import { useEffect, useState } from "preact/hooks";
import * as v from "valibot";
import { Graph } from "../../draw/Graph";
import type { Rect } from "../../draw/shapes";
import type { TransferFrame, TransferView } from "../../generated";
import { field } from "../../state/field";
import { useField, usePromise, useSession } from "../../state/hooks";
import { useLinks } from "../../state/links";
import { ResolvedSettings } from "../../state/settings";
import { Caption } from "../../ui/Caption";
import { Card, Scroller } from "../../ui/Card";
import { Button } from "../../ui/controls";
import { formatNumber, plural, type Role, roleClass, rowLabels } from "../../ui/format";
import { IconButton } from "../../ui/Icon";
import { Setting } from "../../ui/Setting";
import { Slider } from "../../ui/Slider";
import { Tabs } from "../../ui/Tabs";
import { useRunner } from "./runner";
import { Status } from "./Status";

/** How long (ms) each frame is shown while playing. */
const PACE = 1400;

const ordinal = v.pipe(v.number(), v.integer(), v.minValue(0));
const TREE = field("transfer.tree", ordinal, 0);
const FRAME = field("transfer.frame", ordinal, 0);

export function Transfer() {
  const session = useSession();
  const runner = useRunner();
  const run = runner.result.value?.run;
  const views = usePromise(() => run?.transfers().catch(session.report), [run]).value;
  const wanted = session.get(TREE);
  const chosen = views?.[wanted] ? wanted : 0;
  const view = views?.[chosen];
  const setChosen = (tree: number) =>
    session.change(() => {
      session.put(TREE, tree);
      session.put(FRAME, 0);
    });
  const trees = views?.map((each, value) => ({ value, label: plural(each.relations.length, "table") })) ?? [];
  return (
    <Card title="Filters" class="run-card">
      {trees.length > 1 && <Tabs label="Tree of joins" options={trees} value={chosen} onChange={setChosen} />}
      <Status runner={runner} />
      {view && <Player key={JSON.stringify([view.relations, view.frames.length])} view={view} />}
      {views?.length === 0 && (
        <div class="empty stack">
          <p>
            This plan sends no filters. With predicate transfer, tables that are joined on equal keys tell
            each other which keys they hold, and drop the other rows before any join runs.
          </p>
          <p>
            <Button onClick={() => session.set("transfer.mode", "largest-root")}>
              Try predicate transfer
            </Button>
          </p>
        </div>
      )}
    </Card>
  );
}

function Player({ view }: { view: TransferView }) {
  const settings = useSession().service(ResolvedSettings);
  const last = view.frames.length - 1;
  const [resting, setResting] = useField(FRAME);
  // Like a drag in flight, the frames that are played reach the document only where they come to rest.
  const [played, setPlayed] = useState<number>();
  const isPlaying = played !== undefined;
  const index = Math.min(played ?? resting, last);
  const goTo = (frame: number) => {
    setPlayed(undefined);
    setResting(frame);
  };
  const playFrom = (frame: number) => (frame < last ? setPlayed(frame) : goTo(last));
  useEffect(() => {
    if (played === undefined) return;
    const timer = setTimeout(() => playFrom(played + 1), PACE);
    return () => clearTimeout(timer);
  }, [played]);
  const play = () => (isPlaying ? goTo(index) : playFrom(index === last ? 0 : index + 1));
  const frame = view.frames[index];
  if (!frame) return null;
  return (
    <>
      <div class="transfer-player no-export">
        <IconButton
          icon="previous"
          label="Previous filter"
          disabled={index === 0}
          onClick={() => goTo(index - 1)}
        />
        <Button class="small transfer-play" disabled={last === 0} onClick={play}>
          {isPlaying ? "Pause" : "Play"}
        </Button>
        <IconButton
          icon="next"
          label="Next filter"
          disabled={index === last}
          onClick={() => goTo(index + 1)}
        />
        <div class="grow">
          <Slider label="Filter" min={0} max={last} step={1} value={index} onChange={goTo} />
        </div>
        {["transfer.mode", "transfer.filter"].map((name) => (
          <span key={name} class="transfer-setting" title={settings.find(name)?.help}>
            <Setting name={name} />
          </span>
        ))}
      </div>

      <p class="commentary" aria-live="polite">
        <Caption parts={frame.caption} />
      </p>
      <div class="transfer-stage">
        <Picture view={view} frame={frame} index={index} />
        <Bars view={view} frame={frame} />
      </div>
    </>
  );
}

function roleIn({ travel }: TransferFrame, relation: number): Role | undefined {
  if (travel?.from === relation) return "subgraph";
  if (travel?.to === relation) return "complement";
}

function Picture({ view, frame, index }: { view: TransferView; frame: TransferFrame; index: number }) {
  const { travel } = frame;
  const nodes = view.relations.map((label, relation) => {
    const rows = frame.rows[relation];
    const details = typeof rows === "number" ? rowLabels(rows) : ["not read", "–"];
    const most = view.frames[0]?.rows[relation];
    return { label, details, rows: most, role: roleIn(frame, relation), link: { relations: [label] } };
  });
  const edges = view.links.map(([a, b]) => ({
    left: [a],
    right: [b],
    active: [a, b].every((relation) => roleIn(frame, relation)),
  }));
  const arrow = (places: Rect[]) => {
    const [from, to] = travel ? [places[travel.from], places[travel.to]] : [];
    return from && to && <FilterArrow key={index} from={from} to={to} />;
  };
  return <Graph label="Join graph with filters" nodes={nodes} edges={edges} overlay={arrow} />;
}

/** The filter: an arrow that leaves its source's rim and comes to rest at its target's. */
function FilterArrow({ from, to }: { from: Rect; to: Rect }) {
  const angle = Math.atan2(to.y - from.y, to.x - from.x);
  const rim = ({ width, height }: Rect) => (height + (width - height) * Math.abs(Math.cos(angle))) / 2;
  const end = Math.hypot(to.x - from.x, to.y - from.y) - rim(to) - 2;
  const style = { "--from": `${Math.min(end, rim(from) + 12)}px`, transform: `translateX(${end}px)` };
  return (
    <g transform={`translate(${from.x} ${from.y}) rotate(${(angle * 180) / Math.PI})`}>
      <path class="transfer-filter" style={style} d="M0 0-17-9-12 0-17 9z" />
    </g>
  );
}

/** Each table's rows, as a share of what it started with. */
function Bars({ view, frame }: { view: TransferView; frame: TransferFrame }) {
  const links = useLinks();
  const largestFirst = view.relations
    .map((alias, relation) => ({ alias, relation, start: view.frames[0]?.rows[relation] ?? 0 }))
    .toSorted((a, b) => b.start - a.start);
  return (
    <Scroller label="Rows left" class="transfer-bars">
      <ul>
        {largestFirst.map(({ alias, relation, start }) => {
          const left = frame.rows[relation] ?? 0;
          return (
            <li
              key={alias}
              title={`${formatNumber(left)} of ${plural(start, "row")}`}
              {...links.props({ relations: [alias] }, roleClass(roleIn(frame, relation) ?? "kept"))}
            >
              <span>{alias}</span>
              <span class="meter">
                <i style={{ width: `${start ? (100 * left) / start : 0}%` }} />
              </span>
              <span class="right">{frame.rows[relation] === null ? "–" : formatNumber(left)}</span>
            </li>
          );
        })}
      </ul>
    </Scroller>
  );
}
