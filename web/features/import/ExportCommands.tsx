import { CopyButton } from "../../ui/CopyButton";

const EXPORTS = [
  ["Schema and statistics (PostgreSQL 18)", "pg_dump --no-data --statistics mydb > mydb.sql"],
  ["Schema alone", "pg_dump --schema-only mydb > mydb.sql"],
  [
    "Table sizes, in psql",
    "\\copy (SELECT relname, reltuples, relpages FROM pg_class WHERE relnamespace = 'public'::regnamespace AND relkind IN ('r', 'p', 'm')) TO 'pg_class.csv' CSV HEADER",
  ],
  [
    "Column statistics, in psql",
    "\\copy (SELECT * FROM pg_stats WHERE schemaname = 'public') TO 'pg_stats.csv' CSV HEADER",
  ],
  [
    "Extended statistics, in psql",
    "\\copy (SELECT * FROM pg_stats_ext WHERE schemaname = 'public') TO 'pg_stats_ext.csv' CSV HEADER",
  ],
] as const;

export function ExportCommands() {
  return (
    <details>
      <summary>How to export statistics from PostgreSQL, without the data</summary>
      <dl class="export-commands">
        {EXPORTS.map(([title, command]) => (
          <div key={title}>
            <dt class="row">
              <span class="grow">{title}</span>
              <CopyButton text={command} />
            </dt>
            <dd>
              <pre class="well">{command}</pre>
            </dd>
          </div>
        ))}
      </dl>
    </details>
  );
}
