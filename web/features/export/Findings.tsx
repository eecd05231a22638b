import { useState } from "preact/hooks";
import type { ExportFormat } from "../../generated";
import { useRun, useSession } from "../../state/hooks";
import { costsAsPostgres } from "../../state/settings";
import { CopyButton } from "../../ui/CopyButton";
import { Button } from "../../ui/controls";
import { Dialog } from "../../ui/Dialog";
import { download } from "../../ui/download";
import { Problem } from "../../ui/Problem";
import { Tabs } from "../../ui/Tabs";
import { whyNoPlan } from "./current";
import { Refusal } from "./Refusal";

const FORMATS: Record<ExportFormat, { label: string; file: string; note: string }> = {
  sql: {
    label: "SQL",
    file: "ordered.sql",
    note: "The plan as a query, with its joins in their order, for PostgreSQL or DuckDB.",
  },
  hints: {
    label: "Hints",
    file: "hinted.sql",
    note: "The order, sides and methods of the plan's joins, for the pg_hint_plan extension.",
  },
  advice: {
    label: "Advice",
    file: "advised.sql",
    note: "The plan's order, methods and scans, for pg_plan_advice in PostgreSQL 19.",
  },
  "explain-text": { label: "EXPLAIN", file: "explain.txt", note: "The plan, as PostgreSQL prints it." },
  "explain-json": {
    label: "EXPLAIN JSON",
    file: "explain.json",
    note: "The same in PostgreSQL's JSON, which tools such as pev2 read.",
  },
  statistics: {
    label: "Statistics",
    file: "statistics.sql",
    note: "What would tell PostgreSQL that filtered columns are correlated.",
  },
  text: { label: "Text", file: "plan.txt", note: "The plan, with its estimates." },
  json: { label: "JSON", file: "plan.json", note: "The plan, as the command line prints it." },
  dot: { label: "DOT", file: "plan.dot", note: "The plan, for Graphviz." },
  scenario: {
    label: "Scenario",
    file: "scenario.json",
    note: "The whole input, to open here or on the command line.",
  },
};

const OPTIONS = Object.entries(FORMATS).map(([value, { label }]) => ({
  value: value as ExportFormat,
  label,
}));

const OF_POSTGRES: ExportFormat[] = ["advice", "explain-text", "explain-json"];

export function ExportDialog({ onClose }: { onClose: () => void }) {
  const [format, setFormat] = useState<ExportFormat>("sql");
  const session = useSession();
  const isRefused = whyNoPlan(session) !== undefined;
  const { value = "", error, pending } = useRun(!isRefused && "exportAs", format);
  // The last answer stays while the next is made, and may be of another plan or format.
  const text = pending || session.busy.value ? "" : value;
  const isShown = !isRefused && !error;
  const options = OPTIONS.filter(({ value }) => costsAsPostgres(session) || !OF_POSTGRES.includes(value));
  const { file, note } = FORMATS[format];
  return (
    <Dialog title="Take it to your database" size="wide" onClose={onClose}>
      <div class="stack findings">
        <Tabs label="Format" options={options} value={format} onChange={setFormat} />
        <div class="row">
          <p class="note grow">{note}</p>
          {isShown && <CopyButton text={text} />}
          {isShown && (
            <Button disabled={!text} onClick={() => download(file, text)}>
              Save {file}
            </Button>
          )}
        </div>
        <Problem error={error} />
        <Refusal onClose={onClose} />
        {isShown && <textarea class="mono" aria-label={file} readOnly wrap="off" value={text} />}
      </div>
    </Dialog>
  );
}
