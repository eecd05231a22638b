import { useMemo, useRef, useState } from "preact/hooks";
import { lacksQuery } from "../../engine/protocol";
import type { PlanNode, TextRange } from "../../generated";
import { FILES } from "../../state/files/library";
import { useEngine, useRun, useSession, useStep } from "../../state/hooks";
import type { Link } from "../../state/links";
import { Card, Scroller } from "../../ui/Card";
import { Button } from "../../ui/controls";
import { formatMilliseconds } from "../../ui/format";
import { InputLink } from "../../ui/InputLink";
import { SetAsideNote } from "../statistics/Edits";
import { SqlEditor, SqlProblem } from "./SqlEditor";
import { write } from "./writing";

const SAMPLE = `CREATE TABLE a (id INT, x INT);
CREATE TABLE b (a_id INT);

SELECT * FROM a JOIN b ON id = a_id;`;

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
  const { query: text = "", dataset, schema } = session.scenario.value;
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
    <Card class="sql-card" title="Query">
      <Scroller class="sql-box" label="Query text">
        <SqlEditor
          source="query"
          label="SQL query"
          text={text}
          placeholder={dataset || schema ? "SELECT …" : `-- For example:\n${SAMPLE}`}
          lit={current ? lit : []}
          reveal={!pointed.current}
          onPoint={onPoint}
        />
      </Scroller>
      {lacksQuery(error) ? <NoQuery /> : <SqlProblem source="query" />}
      {dataset === FILES && error?.source === "query" && /\bTEXT\b/.test(error.message) && <TypeAdvice />}
      <SetAsideNote />
      {!lacksQuery(error) && !session.views.value && (
        <p class="note no-export">
          {planned && !error && `Planned in ${formatMilliseconds(planned.outline.milliseconds)}. `}
          {(dataset || schema) && <InputLink to="schema">See the tables</InputLink>}
          {!dataset && !schema && error && <WhereTablesGo />}
        </p>
      )}
    </Card>
  );
}

/** The user never wrote the types of a file's columns, and so does not know where to mend one. */
function TypeAdvice() {
  const session = useSession();
  if (!session.standalone) return null;
  return (
    <div class="well row sql-advice">
      <span class="grow">
        A file's column is read as TEXT unless all its values look like numbers or dates.
      </span>
      <Button class="small" onClick={() => session.showDialog("open")}>
        Change a column's type
      </Button>
    </div>
  );
}

const WhereTablesGo = () => (
  <>
    Write CREATE TABLE above the query, or in <InputLink to="schema">the schema</InputLink>.
  </>
);

/** What to write next. */
function NoQuery() {
  const session = useSession();
  const { dataset, schema, query } = session.scenario.value;
  const isStray = !!useEngine(!!schema && "lastQuery", schema ?? "").value;
  const link = <InputLink to="schema">the schema</InputLink>;
  if (isStray) return <p class="well sql-advice">Your SELECT is in {link}, but only one here is planned.</p>;
  if (dataset || schema) return <p class="well sql-advice">Write a SELECT on the tables in {link}.</p>;
  if (query?.trim()) return <p class="well sql-advice">Now add a SELECT at the end.</p>;
  return (
    <div class="well row sql-advice">
      <span class="grow">
        A query needs tables. <WhereTablesGo />
      </span>
      <Button class="small" onClick={() => write(session, "query", SAMPLE)}>
        Use the example
      </Button>
    </div>
  );
}
