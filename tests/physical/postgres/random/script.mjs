// The SQL that creates, fills and analyzes a random schema.

const names = (columns) => columns.map((column) => column.name).join(", ");

export function schemaScript({ seed, tables }) {
  const statements = [
    `SELECT setseed(${Math.sin(seed)})`,
    "SET maintenance_work_mem = '256MB'",
    ...tables.flatMap((table) => [...create(table), fill(table), ...indexes(table), ...statistics(table)]),
    "VACUUM",
    ...tables.flatMap(change),
    ...tables.flatMap(foreignKeys),
    "ANALYZE",
  ];
  return statements.map((statement) => `${statement};\n`).join("");
}

function create({ name, columns, partitioning }) {
  const declared = columns.map((it) => `${it.name} ${it.type}${it.isNullable ? "" : " NOT NULL"}`);
  const table = `CREATE TABLE ${name} (${declared.join(", ")})`;
  if (!partitioning) return [table];
  return [
    `${table} PARTITION BY ${partitioning.method} (${partitioning.column.name})`,
    ...partitioning.bounds.map((bound, i) => `CREATE TABLE ${name}_p${i + 1} PARTITION OF ${name} ${bound}`),
  ];
}

function fill({ name, role, rows, columns, primaryKey }) {
  const values = columns.map((column) => `${column.value} AS ${column.name}`);
  const made = `SELECT ${values.join(", ")} FROM generate_series(1, ${rows}) AS g`;
  if (role !== "link") return `INSERT INTO ${name} ${made}`;
  const key = names(primaryKey);
  return `INSERT INTO ${name} SELECT DISTINCT ON (${key}) * FROM (${made}) AS made ORDER BY ${key}`;
}

function indexes({ name, primaryKey, indexes }) {
  const create = ({ isUnique, columns, definition }, i) =>
    `CREATE ${isUnique ? "UNIQUE " : ""}INDEX ${name}_${columns[0].name}_ix${i + 1} ON ${name} ${definition}`;
  return [`ALTER TABLE ${name} ADD PRIMARY KEY (${names(primaryKey)})`, ...indexes.map(create)];
}

function statistics({ name, dependent }) {
  return dependent ? [`CREATE STATISTICS ${name}_place ON ${names(dependent)} FROM ${name}`] : [];
}

/** A DELETE that is rolled back changes no row, but its pages are no longer all-visible. */
function change({ name, rows, changedShare }) {
  if (!changedShare) return [];
  const first = Math.round(rows * (1 - changedShare));
  return ["BEGIN", `DELETE FROM ${name} WHERE id > ${first} AND id % 10 = 0`, "ROLLBACK"];
}

function foreignKeys({ name, foreignKeys }) {
  return foreignKeys
    .filter((key) => key.isDeclared)
    .map(
      ({ column, parent }) =>
        `ALTER TABLE ${name} ADD FOREIGN KEY (${column.name}) REFERENCES ${parent.name}`,
    );
}
