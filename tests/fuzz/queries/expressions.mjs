// Random expressions that cannot fail and have one right answer. A scope is a list of `{ sql, type }`.

import { literal } from "./tables.mjs";

const COMPARISONS = ["=", "=", "=", "<>", "<", "<=", ">", ">="];

export class Expressions {
  /** `subquery(types, scope, scalar)` makes a subquery. */
  constructor(random, subquery) {
    Object.assign(this, { random, subquery });
  }

  type() {
    return this.random.pick(["int", "int", "int", "int", "int", "text", "decimal", "date"]);
  }

  /** A column if the scope has one of the type, and otherwise a constant. */
  column(type, scope) {
    const columns = scope.filter((column) => column.type === type);
    if (columns.length > 0) return this.random.pick(columns).sql;
    if (type !== "date") return literal(this.random, type);
    return `DATE ${literal(this.random, type)}`;
  }

  /** `depth` bounds the nesting, and subqueries appear only where `nests`. */
  value(type, scope, depth, nests) {
    const { random } = this;
    if (depth <= 0 || random.chance(0.45)) return this.column(type, scope);
    const of = (inner = type) => this.value(inner, scope, depth - 1, nests);
    const operand = (inner = type) => (random.chance(0.5) ? `(${literal(random, inner)})` : of(inner));
    const test = () => this.condition(scope, depth - 1, nests);
    const isNumber = type === "int" || type === "decimal";
    return random.weighted([
      [2, () => `coalesce(${of()}, ${type === "date" ? of() : operand()})`],
      [0.5, () => `nullif(${of()}, ${of()})`],
      [1.5, () => `CASE WHEN ${test()} THEN ${of()}${random.chance(0.7) ? ` ELSE ${of()}` : ""} END`],
      [0.4, () => `CASE ${of("int")} WHEN 1 THEN ${of()} WHEN ${operand("int")} THEN ${of()} END`],
      [nests && 2.5, () => `(${this.subquery([type], scope, true)})`],
      [type !== "date" && 0.7, () => `(${literal(random, type)})`],
      [type === "int" && 0.2, () => "CAST(NULL AS INTEGER)"],
      [isNumber && 3, () => `(${of()} ${random.pick(["+", "-"])} ${operand(random.pick([type, "int"]))})`],
      [isNumber && 1, () => `(${of()} * (${random.integer(-2, 3)}))`],
      [isNumber && 0.8, () => `${random.pick(["abs", "-"])}(${of()})`],
      [
        type === "int" && 1,
        () => `(${of()} ${random.pick(["/", "%"])} ${random.pick(["2", "3", `nullif(${of()}, 0)`])})`,
      ],
      [type === "decimal" && 1, () => `(${of()} / ${random.pick(["3", "0.7", `nullif(${of()}, 0)`])})`],
      [type === "int" && 0.4, () => this.guardedDivision(scope)],
      [type === "int" && 0.4, () => `length(${of("text")})`],
      [type === "text" && 1, () => `(${of()} || ${operand()})`],
      [type === "text" && 1, () => `substr(${of()}, ${random.integer(1, 2)}, ${random.integer(0, 2)})`],
      [0.5, () => `${random.pick(["least", "greatest"])}(${of()}, ${of()})`],
      [type === "int" && 0.5, () => `extract(${random.pick(["year", "month", "day"])} FROM ${of("date")})`],
      [type === "date" && 2, () => `(${of()} + ${random.integer(0, 31)})`],
    ]);
  }

  guardedDivision(scope) {
    const divisor = this.column("int", scope);
    return `CASE WHEN ${divisor} <> 0 THEN 12 / ${divisor} END`;
  }

  condition(scope, depth, nests) {
    const { random } = this;
    const type = this.type();
    const of = (inner = type) => this.value(inner, scope, depth - 1, nests);
    const constant = () => literal(random, type);
    const operand = () => (random.chance(0.55) ? constant() : of());
    const test = () => this.condition(scope, depth - 1, nests);
    const not = () => (random.chance(0.35) ? "NOT " : "");
    const compare = () => random.pick(COMPARISONS);
    const item = () => (random.chance(0.08) ? "NULL" : constant());
    return random.weighted([
      [6, () => `${of()} ${compare()} ${operand()}`],
      [
        0.5,
        () => `${of("int")} ${compare()} ${random.pick([of("decimal"), literal(random, "decimal"), "NULL"])}`,
      ],
      [2, () => `${of()} IS ${random.pick(["", "NOT "])}NULL`],
      [1, () => `${of()} IS ${random.pick(["", "NOT "])}DISTINCT FROM ${operand()}`],
      [0.8, () => `${of()} ${not()}BETWEEN ${constant()} AND ${operand()}`],
      [1.2, () => `${of()} ${not()}IN (${random.list(1, 7, item).join(", ")})`],
      [
        0.6,
        () => `${of("text")} ${not()}LIKE '${random.pick(["a%", "%a", "%b%", "a_", "ab", "%", "", "a%c"])}'`,
      ],
      [
        0.6,
        () =>
          `${this.dateFunction(of("date"))} ${compare()} ${random.pick(["DATE", "TIMESTAMP"])} ${literal(random, "date")}`,
      ],
      [0.4, () => `extract(year FROM ${of("date")}) ${compare()} ${random.integer(2023, 2025)}`],
      [
        0.5,
        () =>
          `CAST(${of("int")} AS ${random.pick(["DOUBLE PRECISION", "BIGINT", "DECIMAL(12, 1)"])}) ${compare()} ${literal(random, "decimal")}`,
      ],
      [
        0.4,
        () =>
          `${random.pick(["floor", "ceil", "round"])}(${of("decimal")}) ${compare()} ${literal(random, "int")}`,
      ],
      [0.1, () => random.pick(["TRUE", "FALSE", "1 = 0"])],
      [depth > 0 && 2.5, () => `(${test()} OR ${test()})`],
      [depth > 0 && 1, () => `(${test()} AND ${test()})`],
      [depth > 0 && 0.8, () => `NOT (${test()})`],
      [depth > 0 && 0.5, () => `(${test()}) IS ${not()}${random.pick(["TRUE", "FALSE", "NULL"])}`],
      [depth > 0 && 0.5, () => this.sharedFactor(scope)],
      [nests && 2.5, () => `${not()}EXISTS (${this.subquery(["int"], scope)})`],
      [nests && 2.5, () => `${of()} ${not()}IN (${this.subquery([type], scope)})`],
      [nests && 2, () => `${of()} ${compare()} (${this.subquery([type], scope, true)})`],
      [nests && 0.4, () => `(${of("int")}, ${of()}) ${not()}IN (${this.subquery(["int", type], scope)})`],
      [
        nests && 2,
        () => `${of()} ${compare()} ${random.pick(["ANY", "ALL"])} (${this.subquery([type], scope)})`,
      ],
    ]);
  }

  dateFunction(date) {
    const { random } = this;
    const unit = random.pick(["day", "month", "year"]);
    return random.pick([
      `date_trunc('${unit}', ${date})`,
      `${date} ${random.pick(["+", "-"])} INTERVAL '1 ${unit}'`,
      `CAST(${date} AS TIMESTAMP)`,
    ]);
  }

  /** `(p AND q) OR (p AND r)`, which rarely arises by chance. */
  sharedFactor(scope) {
    const [p, q, r] = this.random.list(3, 3, () => this.condition(scope, 0, false));
    return `((${p} AND ${q}) OR (${r} AND ${p}))`;
  }

  /** A comparison between two scopes, usually an equality. */
  link(left, right) {
    const { random } = this;
    const key = (scope, name) => random.pick(scope.filter((column) => column.sql.endsWith(name)))?.sql;
    const [from, to] = random.shuffled([left, right]);
    const keys = [key(from, ".ref"), key(to, ".id")];
    if (keys.every(Boolean) && random.chance(0.3)) return keys.join(" = ");
    const type = this.type();
    const side = (scope) => this.value(type, scope, Number(random.chance(0.2)), false);
    const comparison = random.chance(0.7) ? "=" : random.pick([...COMPARISONS, "IS NOT DISTINCT FROM"]);
    return `${side(left)} ${comparison} ${side(right)}`;
  }

  /** An aggregate of the type over `scope`. */
  aggregate(type, scope, windowed) {
    const { random } = this;
    const of = (inner) => this.value(inner, scope, 1, false);
    const distinct = !windowed && random.chance(0.15) ? "DISTINCT " : "";
    const call = random.weighted([
      [2, () => `${random.pick(["min", "max"])}(${distinct}${of(type)})`],
      [(type === "int" || type === "decimal") && 2, () => `sum(${distinct}${of(type)})`],
      [type === "decimal" && 1, () => `avg(${distinct}${of(random.pick(["int", "decimal"]))})`],
      [type === "int" && 2, () => "count(*)"],
      [type === "int" && 1.5, () => `count(${distinct}${of(this.type())})`],
    ]);
    if (type === "int" && !windowed && random.chance(0.1)) {
      return `CASE WHEN avg(${of("int")}) > ${random.integer(0, 3)} THEN ${call} ELSE 0 END`;
    }
    return random.chance(0.1) ? `${call} FILTER (WHERE ${this.condition(scope, 0, false)})` : call;
  }

  sortKey(sql) {
    return `${sql}${this.random.pick(["", " DESC"])} NULLS ${this.random.pick(["FIRST", "LAST"])}`;
  }

  /** With `positional`, it may depend on the order of ties, so it sorts by every column. */
  window(type, scope, positional) {
    const { random } = this;
    const columns = random.shuffled(scope);
    const partition = columns.slice(0, random.integer(0, 2)).map((column) => column.sql);
    const over = (keys, frame = "") => {
      const order = keys.length > 0 ? ` ORDER BY ${keys.map((key) => this.sortKey(key.sql)).join(", ")}` : "";
      return `OVER (${partition.length > 0 ? `PARTITION BY ${partition.join(", ")}` : ""}${order}${frame})`;
    };
    const frame = (unit) => {
      const start = random.pick(["UNBOUNDED PRECEDING", "2 PRECEDING", "1 PRECEDING", "CURRENT ROW"]);
      return ` ${unit} BETWEEN ${start} AND ${random.pick(["CURRENT ROW", "1 FOLLOWING", "UNBOUNDED FOLLOWING"])}`;
    };
    const [all, one, number] = [
      random.shuffled(scope),
      columns.slice(-1),
      columns.find(({ type }) => type === "int"),
    ];
    const [aggregate, value] = [this.aggregate(type, scope, true), this.column(type, scope)];
    return random.weighted([
      [3, () => `${aggregate} ${over([])}`],
      [1, () => `${aggregate} ${over(one)}`],
      [Boolean(number) && 1, () => `${aggregate} ${over([number], frame(random.pick(["RANGE", "GROUPS"])))}`],
      [type === "int" && 2, () => `${random.pick(["rank", "dense_rank"])}() ${over(one)}`],
      [
        positional && type === "int" && 3,
        () => `${random.pick(["row_number()", "row_number()", "ntile(3)"])} ${over(all)}`,
      ],
      [
        positional && 1,
        () => `${random.pick(["lag", "lead", "first_value", "last_value"])}(${value}) ${over(all)}`,
      ],
      [positional && 1, () => `${aggregate} ${over(all, frame("ROWS"))}`],
    ]);
  }
}
