import { CopyButton } from "../../ui/CopyButton";

const EVERYTHING = `{ pg_dump --no-data --statistics mydb && psql -XAt mydb <<'SQL'
SELECT format('SELECT pg_restore_extended_stats(%s);', (
  SELECT string_agg(format('%L, %L', key, value), ', ') FROM json_each_text(json_build_object(
    'schemaname', schemaname, 'relname', tablename, 'statistics_name', statistics_name,
    'inherited', inherited, 'n_distinct', n_distinct::text, 'dependencies', dependencies::text,
    'most_common_vals', most_common_vals::text, 'most_common_freqs', most_common_freqs::text,
    'most_common_base_freqs', most_common_base_freqs::text)))) FROM pg_stats_ext;
SELECT format('SET %s = %L;', name, setting) FROM pg_settings
WHERE source <> 'default' AND (category LIKE 'Query Tuning%' OR name ~ '^(work|hash)_mem|gather|leader');
SQL
} > mydb.sql`;

const EXPORTS = [
  ["Schema and statistics (PostgreSQL 18)", "pg_dump --no-data --statistics mydb > mydb.sql"],
  ["The same, with extended statistics and settings", EVERYTHING],
  ["Schema alone", "pg_dump --schema-only mydb > mydb.sql"],
  [
    "Sizes of tables and indexes, in psql",
    "\\copy (SELECT relname, relkind, reltuples, relpages, relallvisible FROM pg_class WHERE relnamespace = 'public'::regnamespace AND relkind IN ('r', 'p', 'm', 'i')) TO 'pg_class.csv' CSV HEADER",
  ],
  [
    "Column statistics, in psql",
    "\\copy (SELECT * FROM pg_stats WHERE schemaname = 'public') TO 'pg_stats.csv' CSV HEADER",
  ],
  [
    "Extended statistics, in psql",
    "\\copy (SELECT * FROM pg_stats_ext WHERE schemaname = 'public') TO 'pg_stats_ext.csv' CSV HEADER",
  ],
  [
    "Planner settings, in psql",
    "\\copy (SELECT name, setting FROM pg_settings WHERE category LIKE 'Query Tuning%' OR name ~ '^(work|hash)_mem|gather|leader') TO 'pg_settings.csv' CSV HEADER",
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
