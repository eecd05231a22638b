import { useComputed } from "@preact/signals";
import { useMemo } from "preact/hooks";
import * as v from "valibot";
import type { DatasetTable, TextRange } from "../../generated";
import { field } from "../../state/field";
import { useEngine, useField, useSession } from "../../state/hooks";
import { Card, Scroller } from "../../ui/Card";
import { Button } from "../../ui/controls";
import { formatRows } from "../../ui/format";
import { Icon } from "../../ui/Icon";
import { InputLink } from "../../ui/InputLink";
import { SetAsideNote } from "../statistics/Edits";
import { SqlEditor, SqlProblem } from "./SqlEditor";
import { dropDataset, write } from "./writing";

/** The dataset's tables whose columns are shown. */
const UNFOLDED = field("schema.unfolded", v.array(v.string()), []);

const SAMPLE = `-- For example:
CREATE TABLE stores (
  id INTEGER PRIMARY KEY,
  city TEXT
);`;

export function SchemaView() {
  const session = useSession();
  const schema = useComputed(() => session.scenario.value.schema ?? "").value;
  const dataset = useComputed(() => session.scenario.value.dataset).value;
  const stray = useEngine(!!schema && "lastQuery", schema);
  return (
    <Card class="sql-card" title="Schema">
      <p class="note no-export">
        {dataset ? "Add your own tables and indexes here." : "Write your tables and indexes here."} Rows are
        optional: INSERT some, or state the counts under <InputLink to="statistics">Statistics</InputLink>.
      </p>
      <Scroller class="sql-box" label="Schema text">
        <SqlEditor source="schema" label="SQL schema" text={schema} placeholder={SAMPLE} />
      </Scroller>
      <SqlProblem source="schema" />
      <SetAsideNote />
      {stray.value && <StrayQuery range={stray.value} isCurrent={!stray.pending} />}
      {dataset && <Dataset name={dataset} />}
    </Card>
  );
}

function StrayQuery({ range: { from, to }, isCurrent }: { range: TextRange; isCurrent: boolean }) {
  const session = useSession();
  function move() {
    if (!isCurrent) return;
    const { schema = "" } = session.scenario.peek();
    const rest = schema.slice(0, from) + schema.slice(to).replace(/^\s*;/, "");
    session.change(() => {
      write(session, "schema", rest.trim());
      write(session, "query", schema.slice(from, to));
      session.showView("query");
    });
  }
  return (
    <div class="well row sql-advice">
      <span class="grow">A SELECT in the schema is not planned.</span>
      <Button class="small" onClick={move}>
        Make it the query
      </Button>
    </div>
  );
}

/** The tables that are there before the schema's own. */
function Dataset({ name }: { name: string }) {
  const session = useSession();
  const source = useComputed(() => {
    const { dataset, schema, query, settings } = session.scenario.value;
    return JSON.stringify({ version: 1, dataset, schema, query, settings });
  }).value;
  const scenario = useMemo(() => JSON.parse(source), [source]);
  const tables = useEngine("datasetTables", scenario).value ?? [];
  const replacedFirst = tables.toSorted((a, b) => Number(b.isReplaced) - Number(a.isReplaced));
  const isFiles = name === "files";
  return (
    <section class="dataset" aria-label="The dataset's tables">
      <div class="row">
        <h3 class="grow">{isFiles ? "From your files" : `From the dataset ${name}`}</h3>
        <Button class="small no-export" onClick={() => dropDataset(session)}>
          Start without {isFiles ? "them" : "it"}
        </Button>
      </div>
      <Scroller label="Tables">
        <ul>
          {replacedFirst.map((table) => (
            <TableLine key={table.name} table={table} />
          ))}
        </ul>
      </Scroller>
    </section>
  );
}

function TableLine({ table: { name, rows, columns, isReplaced } }: { table: DatasetTable }) {
  const [unfolded, setUnfolded] = useField(UNFOLDED);
  const isOpen = unfolded.includes(name);
  return (
    <li>
      <Button
        class="dataset-table"
        aria-expanded={isOpen}
        onClick={() => setUnfolded(isOpen ? unfolded.filter((each) => each !== name) : [...unfolded, name])}
      >
        <Icon name={isOpen ? "down" : "right"} />
        <span class="grow">{isReplaced ? <s class="muted">{name}</s> : name}</span>
        {isReplaced && <span class="chip role-changed">replaced by yours</span>}
        {!isReplaced && rows !== null && <span class="muted num">{formatRows(rows)}</span>}
      </Button>
      {isOpen && (
        <ul class="dataset-columns mono">
          {columns.map(({ name, type }) => (
            <li key={name}>
              {name} <span class="muted">{type.toLowerCase()}</span>
            </li>
          ))}
        </ul>
      )}
    </li>
  );
}
