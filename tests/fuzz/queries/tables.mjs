// Small tables with what breaks rewrites: NULLs, duplicates, zeros, no rows at all, and keys that may be absent.

const SQL_TYPES = { int: "INTEGER", text: "VARCHAR", decimal: "DECIMAL(6, 2)", date: "DATE" };
const TYPES = { id: "int", ref: "int", a: "int", b: "int", s: "text", m: "decimal", d: "date" };

export function literal(random, type) {
  if (type === "text")
    return `'${random.pick(["", "a", "a", "ab", "abc", "b", "ba", "c", "a long text value"])}'`;
  if (type === "decimal") return (random.integer(-4, 12) / 4).toFixed(2);
  if (type === "date")
    return `'${random.pick(["2023-12-31", "2024-01-01", "2024-01-31", "2024-02-29", "2025-01-01"])}'`;
  return String(random.chance(0.9) ? random.integer(0, 4) : random.integer(-3, 12));
}

/** `{ tables: [{ name, columns }], script }`. */
export function database(random) {
  const [tables, statements] = [[], []];
  for (const name of ["p", "q", "r", "t"]) {
    const size = random.pick([0, 1, 3, 4, 5, 6, 7, 8, 8, 9, 9, 10, 10, 11, 12, 12]);
    const keyed = random.chance(0.7);
    const parent = random.pick([undefined, ...tables.filter((table) => table.keyed && table.size > 0)]);
    const columns = Object.entries(TYPES).map(([name, type]) => {
      let make = () => literal(random, type);
      let [constraint, nulls] = ["", random.pick([0, 0.15, 0.15, 0.3, 0.5])];
      if (name === "id" && keyed) [make, constraint, nulls] = [String, " PRIMARY KEY", 0];
      else if (name === "b" && random.chance(0.2)) [make, constraint] = [(row) => size - row, " UNIQUE"];
      else if (nulls === 0 && random.chance(0.7)) constraint = " NOT NULL";
      else if (random.chance(0.03)) nulls = 1;
      if (name === "ref" && parent) {
        make = () => random.integer(0, parent.size - 1);
        constraint += ` REFERENCES ${parent.name} (id)`;
      }
      const value = (row) => (random.chance(nulls) ? "NULL" : make(row));
      const sqlType = name === "b" && random.chance(0.3) ? "BIGINT" : SQL_TYPES[type];
      return {
        name,
        type,
        nullable: !/PRIMARY|NOT NULL/.test(constraint),
        value,
        definition: `${name} ${sqlType}${constraint}`,
      };
    });
    const rows = Array.from(
      { length: size },
      (_, row) => `(${columns.map((column) => column.value(row)).join(", ")})`,
    );
    if (!keyed && size > 0 && !columns[3].definition.includes("UNIQUE")) rows.push(random.pick(rows));
    statements.push(`CREATE TABLE ${name} (${columns.map((column) => column.definition).join(", ")});`);
    if (size > 0) statements.push(`INSERT INTO ${name} VALUES ${random.shuffled(rows).join(", ")};`);
    if (random.chance(0.4))
      statements.push(`CREATE INDEX ${name}_index ON ${name} (${random.pick(["a", "ref", "s", "a, b"])});`);
    tables.push({ name, keyed, size, columns });
  }
  return { tables, script: statements.join("\n") };
}
