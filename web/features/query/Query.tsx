import { useMemo, useRef, useState } from "preact/hooks";
import type { PlanNode, TextRange } from "../../generated";
import { useRun, useSession, useStep } from "../../state/hooks";
import type { Link } from "../../state/links";
import { Card, Scroller } from "../../ui/Card";
import { formatMilliseconds } from "../../ui/format";
import { Problem } from "../../ui/Problem";
import { SqlEditor } from "./SqlEditor";

interface Place {
  range: TextRange;
  link: Link;
}

/** Where each table, predicate and operator of a plan was written. */
function placesIn({ id, alias, range, details, children }: PlanNode): Place[] {
  return [
    ...details.flatMap(({ predicate, range }) =>
      predicate !== null && range ? [{ range, link: { predicates: [predicate] } }] : [],
    ),
    ...(range ? [{ range, link: { nodes: [id], relations: alias ? [alias] : [] } }] : []),
    ...children.flatMap(placesIn),
  ];
}

/** An operator with predicates is shown by them: its own range may span whole clauses. */
function rangesOf(link: Link, places: Place[]): TextRange[] {
  const find = (key: "predicates" | "relations" | "nodes") => {
    const wanted: unknown[] = link[key] ?? [];
    return places
      .filter((place) => place.link[key]?.some((item) => wanted.includes(item)))
      .map(({ range }) => range);
  };
  const ranges = [...(link.ranges ?? []), ...find("predicates"), ...find("relations")];
  return ranges.length > 0 ? ranges : find("nodes");
}

export function QueryView() {
  const session = useSession();
  const planned = session.planned.value;
  const text = session.scenario.value.query ?? "";
  const step = useStep();
  const hovered = session.hover.value;
  const [visited, setVisited] = useState(false);
  // Only pointing needs the places, so a drag elsewhere does not ask for them.
  const written = useRun((visited || !!hovered) && "planAt", 0).value;
  const places = useMemo(() => (written ? placesIn(written.root) : []), [written]);
  const pointed = useRef<Place | undefined>(undefined);
  const current = planned?.scenario.query === text;
  const error = session.error.value;

  const lit = hovered ? rangesOf(hovered, places) : step?.ranges;

  function onPoint(offset = -1) {
    setVisited(offset >= 0);
    const around = current ? places.filter(({ range }) => range.from <= offset && offset < range.to) : [];
    const [place] = around.toSorted((a, b) => a.range.to - a.range.from - (b.range.to - b.range.from));
    if (place !== pointed.current) session.hover.value = place?.link;
    pointed.current = place;
  }

  return (
    <Card
      class="sql-card"
      title="Query"
      hint={planned && !error && `planned in ${formatMilliseconds(planned.outline.milliseconds)}`}
    >
      <Scroller class="grow" label="Query text">
        <SqlEditor
          label="SQL query"
          text={text}
          lit={current ? lit : []}
          reveal={!pointed.current}
          error={error?.source === "query" && !session.busy.value ? error.range : undefined}
          onPoint={onPoint}
          onChange={(query) => session.edit((draft) => Object.assign(draft, { query }), "query")}
        />
      </Scroller>
      <PlanningProblem />
    </Card>
  );
}

export function SchemaView() {
  const session = useSession();
  const { schema = "", dataset } = session.scenario.value;
  const error = session.error.value;
  return (
    <Card class="sql-card" title="Schema" hint={dataset && `added to ${dataset}`}>
      <Scroller class="grow" label="Schema text">
        <SqlEditor
          label="SQL schema"
          text={schema}
          error={error?.source === "schema" && !session.busy.value ? error.range : undefined}
          onChange={(schema) => session.edit((draft) => Object.assign(draft, { schema }), "schema")}
        />
      </Scroller>
      <PlanningProblem />
    </Card>
  );
}

function PlanningProblem() {
  const error = useSession().error.value;
  if (!error?.line || !error.reason) return <Problem error={error} />;
  return <Problem error={{ ...error, reason: `${error.source}, line ${error.line}: ${error.reason}` }} />;
}
