// Random queries. Every one has a single right bag of rows: a LIMIT always follows an ORDER BY of all columns.

import { Expressions } from "./expressions.mjs";

/** A piece that Planscope gets in one form and PostgreSQL, which cannot run that, in another. */
const either = (ours, standard) => `⟦${ours}¦${standard}⟧`;
const EITHER = /⟦(.*?)¦(.*?)⟧/g;

/** `{ sql, standardSql, ordered }`, where the two texts mean the same. */
export function query(random, tables) {
  const generator = new Queries(random, tables);
  const types = random.list(1, 3, () => generator.expressions.type());
  const ordered = random.chance(0.2);
  const both = generator.query(types, [], ordered ? "ordered" : "any");
  return { sql: both.replace(EITHER, "$1"), standardSql: both.replace(EITHER, "$2"), ordered };
}

class Queries {
  constructor(random, tables) {
    Object.assign(this, { random, tables, names: 0 });
    // How many more subqueries, and how many more tables, the query may have.
    this.budget = random.pick([0, 1, 1, 2, 2, 3, 4]);
    this.room = 7;
    this.expressions = new Expressions(random, (types, scope, scalar) => {
      this.budget--;
      return scalar ? this.scalar(types, scope) : this.query(types, scope, "any");
    });
  }

  get nests() {
    return this.budget > 0;
  }

  name(prefix) {
    return `${prefix}${this.names++}`;
  }

  scalar(types, outer) {
    if (this.random.chance(0.7)) return this.select(types, outer, "total");
    return `${this.query(types, outer, "sorted")} LIMIT 1${this.random.chance(0.2) ? " OFFSET 1" : ""}`;
  }

  /** Its columns are `c0`, `c1`…. An `order` of `sorted` or `ordered` sorts it, and `sorted` leaves room for a LIMIT. */
  query(types, outer, order) {
    const { random, tables } = this;
    const prefix = this.nests && random.chance(0.15) ? this.cte(outer) : "";
    let sql =
      prefix +
      (this.nests && random.chance(0.15) ? this.setOperation(types, outer) : this.select(types, outer));
    this.tables = tables;
    const limited = order !== "sorted" && random.chance(order === "ordered" ? 0.6 : 0.12);
    if (order !== "any" || limited) {
      const keys = random.shuffled(types.map((_, index) => this.expressions.sortKey(index + 1)));
      sql += ` ORDER BY ${keys.join(", ")}`;
    }
    if (limited)
      sql += ` LIMIT ${random.integer(0, 5)}${random.chance(0.3) ? ` OFFSET ${random.integer(1, 2)}` : ""}`;
    return sql;
  }

  cte(outer) {
    const { random, expressions } = this;
    this.budget--;
    const name = this.name("w");
    const recursive = random.chance(0.15);
    const types = recursive ? ["int", "int"] : ["int", ...random.list(0, 2, () => expressions.type())];
    let definition = this.query(types, outer, "any");
    if (recursive) {
      const step = `SELECT c0 + 1, c1 FROM ${name} WHERE c0 BETWEEN 0 AND ${random.integer(1, 3)}`;
      definition = `SELECT * FROM (${definition}) AS ${this.name("x")} UNION ${random.pick(["", "ALL "])}${step}`;
    }
    const table = { name, columns: types.map((type, index) => ({ name: `c${index}`, type })) };
    this.tables = [...this.tables, table, table, table, table];
    const hint = recursive ? "" : random.pick(["", "", "MATERIALIZED ", "NOT MATERIALIZED "]);
    return `WITH ${recursive ? "RECURSIVE " : ""}${name} AS ${hint}(${definition}) `;
  }

  setOperation(types, outer) {
    const { random } = this;
    this.budget--;
    const bags = ["INTERSECT ALL", "EXCEPT ALL"];
    const operator = random.pick(["UNION", "UNION ALL", "UNION ALL", "INTERSECT", "EXCEPT", ...bags]);
    const first = this.select(types, outer);
    const rest = random.list(1, random.chance(0.2) ? 2 : 1, () =>
      random.chance(0.15) ? first : this.select(types, outer),
    );
    return [first, ...rest].join(` ${operator} `);
  }

  /** A `shape` of `total` aggregates all rows into one. */
  select(
    types,
    outer,
    shape = this.random.pick([
      "plain",
      "plain",
      "plain",
      "plain",
      "plain",
      "grouped",
      "grouped",
      "total",
      "window",
    ]),
  ) {
    const { random, expressions } = this;
    const { sql: from, scope, links } = this.from(outer);
    const visible = [...scope, ...scope, ...(random.chance(0.35) ? outer : [])];
    if (outer.length > 0 && random.chance(0.75))
      links.push(...random.list(1, random.pick([1, 1, 2]), () => expressions.link(scope, outer)));
    const filters = random.list(0, random.pick([0, 1, 1, 1, 2, 3]), () =>
      expressions.condition(visible, 2, this.nests),
    );
    const conjuncts = random.shuffled([...links, ...filters]);
    const where = conjuncts.length > 0 ? ` WHERE ${conjuncts.join(" AND ")}` : "";
    let [items, tail, qualify] = [[], ""];
    if (shape === "grouped" || shape === "total") {
      ({ items, tail } = this.grouped(types, scope, random.chance(0.3) ? outer : [], shape));
    } else if (shape === "window") {
      const positional = random.integer(0, types.length - 1);
      const isWindow = (index) => index === positional || random.chance(0.2);
      items = types.map((type, index) =>
        isWindow(index)
          ? expressions.window(type, scope, index === positional)
          : expressions.column(type, scope),
      );
    } else {
      items = types.map((type) => expressions.value(type, visible, 2, this.nests));
      if (random.chance(0.15)) {
        qualify = `${expressions.window("int", scope, true)} ${random.pick(["<=", "<", "=", ">"])} ${random.integer(1, 3)}`;
      }
    }
    const distinct = shape !== "total" && random.chance(0.15) ? "DISTINCT " : "";
    const list = items.map((item, index) => `${item} AS c${index}`).join(", ");
    if (!qualify) return `SELECT ${distinct}${list} FROM ${from}${where}${tail}`;
    const head = either("", `${items.map((_, index) => `c${index}`)} FROM (SELECT ${qualify} AS kept, `);
    const end = either(` QUALIFY ${qualify}`, `) AS ${this.name("x")} WHERE kept`);
    return `SELECT ${distinct}${head}${list} FROM ${from}${where}${end}`;
  }

  grouped(types, scope, outer, shape) {
    const { random, expressions } = this;
    const keys = shape === "total" ? [] : random.shuffled(scope).slice(0, random.integer(1, 3));
    if (keys[0]?.type === "int" && random.chance(0.2))
      keys.push({ type: "int", sql: `(${keys[0].sql} + 1)` });
    const aggregate = (type) => ({ type, sql: expressions.aggregate(type, scope, false) });
    const item = (type) => {
      const available = [aggregate(type), aggregate("int"), ...keys, ...keys, ...outer];
      if (random.chance(0.15))
        return `coalesce(${available[0].sql}, ${expressions.value(type, [...keys.slice(0, 1), ...outer], 2, this.nests)})`;
      return shape === "total" && random.chance(0.6)
        ? available[0].sql
        : expressions.value(type, available, 1, false);
    };
    const items = types.map(item);
    const isAggregate = (sql) => /^(coalesce\()?(min|max|sum|count)\(/.test(sql);
    if (shape === "total" && !items.some(isAggregate)) items[0] = aggregate(types[0]).sql;
    const list = keys.map((key) => key.sql).join(", ");
    const sets = [`ROLLUP (${list})`, `CUBE (${list})`, `GROUPING SETS ((${list}), (${keys[0]?.sql}), ())`];
    const hasSets = keys.length > 0 && random.chance(0.35);
    if (hasSets && types.at(-1) === "int" && random.chance(0.4))
      items[types.length - 1] = `grouping(${list})`;
    let tail = keys.length > 0 ? ` GROUP BY ${hasSets ? random.pick(sets) : list}` : "";
    if (random.chance(shape === "total" ? 0.1 : 0.35)) {
      tail += ` HAVING ${expressions.condition([aggregate("int"), ...keys, ...outer], 1, false)}`;
    }
    return { items, tail };
  }

  /** `links` are the join conditions that belong in WHERE. */
  from(outer) {
    const { random, expressions } = this;
    const count = Math.max(
      1,
      Math.min(this.room, random.pick(outer.length > 0 ? [1, 1, 1, 2, 2, 3] : [1, 2, 2, 2, 3, 3, 4, 5])),
    );
    this.room -= count;
    if (random.chance(0.7)) return { ...this.joins(count, outer), links: [] };
    const [parts, scope, links] = [[], [], []];
    for (let index = 0; index < count; index++) {
      const part = this.factor(outer);
      if (index > 0 && random.chance(count > 3 ? 1 : 0.85)) links.push(expressions.link(scope, part.scope));
      parts.push(part.sql);
      scope.push(...part.scope);
    }
    return { sql: parts.join(", "), scope, links };
  }

  joins(count, outer) {
    const { random, expressions } = this;
    if (count === 1) return this.factor(outer);
    const rightCount = random.chance(0.75) ? 1 : random.integer(1, count - 1);
    const left = this.joins(count - rightCount, outer);
    const kind = random.pick(["", "", "", "LEFT ", "LEFT ", "LEFT ", "RIGHT ", "FULL "]);
    const lateral = this.nests && ["", "LEFT "].includes(kind) && random.chance(0.3);
    const right = lateral
      ? this.derived([...outer, ...left.scope], "LATERAL ")
      : this.joins(rightCount, outer);
    const scope = [...left.scope, ...right.scope];
    const conditions =
      lateral && random.chance(0.7)
        ? ["TRUE"]
        : random.list(1, random.pick([1, 1, 1, 2]), () => expressions.link(left.scope, right.scope));
    if (random.chance(0.3)) {
      const visible = random.chance(0.3) ? [...scope, ...outer] : scope;
      conditions.push(expressions.condition(visible, 1, this.nests && kind !== "FULL " && !lateral));
    }
    const operand = rightCount > 1 && !lateral ? `(${right.sql})` : right.sql;
    // PostgreSQL runs a FULL JOIN only if it has an equality to hash on, so it gets one that always holds.
    const zero = (side) => `coalesce(${side.scope[0].sql}, 0) * 0`;
    const key = kind === "FULL " ? either("", ` AND ${zero(left)} = ${zero(right)}`) : "";
    return { sql: `${left.sql} ${kind}JOIN ${operand} ON ${conditions.join(" AND ")}${key}`, scope };
  }

  factor(outer) {
    if (this.nests && this.random.chance(0.2)) return this.derived(outer, "");
    const [table, alias] = [this.random.pick(this.tables), this.name("t")];
    return {
      sql: `${table.name} AS ${alias}`,
      scope: table.columns.map(({ name, type }) => ({ sql: `${alias}.${name}`, type })),
    };
  }

  derived(outer, keyword) {
    this.budget--;
    const [alias, types] = [
      this.name("x"),
      ["int", ...this.random.list(0, 2, () => this.expressions.type())],
    ];
    const scope = types.map((type, index) => ({ sql: `${alias}.c${index}`, type }));
    return { sql: `${keyword}(${this.query(types, outer, "any")}) AS ${alias}`, scope };
  }
}
