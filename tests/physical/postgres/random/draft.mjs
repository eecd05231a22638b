// A query in the making: tables joined along foreign keys, and conditions on them.

import { isNumber } from "./columns.mjs";
import { condition, equality, lowered } from "./conditions.mjs";

/** A column of one relation of the query. It prints as the query spells it. */
class Reference {
  constructor(relation, column) {
    this.relation = relation;
    this.column = column;
  }

  toString() {
    return `${this.relation.alias}.${this.column.name}`;
  }
}

const isPlain = (table) => !table.partitioning;
const source = ({ table, alias }) => (alias === table.name ? alias : `${table.name} ${alias}`);

export class Draft {
  relations = [];
  from = "";
  conditions = [];

  /** A subquery shares `aliases` and `uses` with the query around it. */
  constructor(random, schema, outer) {
    this.random = random;
    this.schema = schema;
    this.aliases = outer?.aliases ?? new Set();
    /** `{ reference, as }` for each column that an index could help with, and a filter's `text`. */
    this.uses = outer?.uses ?? [];
  }

  /** Begins with a table that passes the test. Large tables are likelier, having more to decide. */
  start(test = isPlain) {
    const choices = this.schema.tables
      .filter(test)
      .map((table) => [table.rows > 10_000 ? 4 : 1, () => table]);
    this.from = source(this.#add(this.random.weighted(choices)));
    return this;
  }

  #add(table) {
    let alias = table.name;
    for (let i = 2; this.aliases.has(alias); i++) alias = `${table.name}${i}`;
    this.aliases.add(alias);
    this.relations.push({ table, alias, followed: new Set() });
    return this.relations.at(-1);
  }

  /** The foreign keys that lead to or from a relation. None is followed twice from the same row. */
  #edges() {
    const edges = this.relations.flatMap((near) => [
      ...near.table.foreignKeys
        .filter((key) => !near.followed.has(key))
        .map((key) => ({ near, key, table: key.parent, isToParent: true })),
      ...this.schema.tables.flatMap((table) =>
        table.foreignKeys.filter((key) => key.parent === near.table).map((key) => ({ near, key, table })),
      ),
    ]);
    return edges.filter((edge) => isPlain(edge.table));
  }

  /** One of them, to a table that the query does not have yet if there is one. */
  #edge() {
    const weight = ({ table, isToParent }) => (this.aliases.has(table.name) ? (isToParent ? 0.1 : 0.01) : 1);
    return this.random.weighted(this.#edges().map((it) => [weight(it), () => it]));
  }

  /** Adds an edge's far table to a draft, and gives the two columns that are equal. */
  #follow({ near, key, table, isToParent }, draft) {
    const far = draft.#add(table);
    const [child, parent] = isToParent ? [near, far] : [far, near];
    child.followed.add(key);
    const ends = [
      this.use(new Reference(child, key.column), "join"),
      new Reference(parent, parent.table.columns[0]),
    ];
    return isToParent ? ends : ends.reverse();
  }

  /** Joins one more table. `filterChance` is that of a condition on it in the ON clause. */
  join(type = "JOIN", { filterChance = 0 } = {}) {
    const [near, far] = this.#follow(this.#edge(), this);
    const extra = this.random.chance(filterChance) ? ` AND ${this.condition(far.relation)}` : "";
    this.from += ` ${type} ${source(far.relation)} ON ${near} = ${far}${extra}`;
    return far;
  }

  /** Joins tables until there are from `low` to `high`, or none is left to join. */
  tables(low, high) {
    const count = this.random.integer(low, high);
    while (this.relations.length < count && this.#edges().length > 0) this.join();
    return this;
  }

  /** A draft on a neighbouring table, with its column `inner` that matches this one's `outer`. */
  subquery() {
    const draft = new Draft(this.random, this.schema, this);
    const [outer, inner] = this.#follow(this.#edge(), draft);
    draft.from = source(inner.relation);
    return { draft, outer, inner };
  }

  use(reference, as) {
    this.uses.push({ reference, as });
    return reference;
  }

  /** Every column that passes the test, in a random order. */
  columns(test = () => true, relations = this.relations) {
    const all = relations.flatMap((relation) =>
      relation.table.columns.map((it) => new Reference(relation, it)),
    );
    // A small table's column may be all NULL, which leaves no constant to compare it with.
    return this.random.shuffled(all.filter(({ column }) => column.sample.length > 0 && test(column)));
  }

  /** A column that passes the test, or any but a note if none does. */
  column(test, relations) {
    return this.columns(test, relations)[0] ?? this.columns((it) => it.kind !== "note", relations)[0];
  }

  /** Columns to sort by: often those that an index begins with. */
  sortColumns(count) {
    const relation = this.random.pick(this.relations);
    const { primaryKey, indexes } = relation.table;
    const indexed = this.random.chance(0.6)
      ? this.random.pick([primaryKey, ...indexes.map((it) => it.columns)])
      : [];
    const rest = this.columns((it) => it.kind !== "note" && !indexed.includes(it));
    const columns = [...indexed.map((column) => new Reference(relation, column)), ...rest].slice(0, count);
    this.use(columns[0], "order");
    return columns;
  }

  groupColumns(count) {
    const usual = this.columns((it) =>
      ["category", "key", "integer", "date", "id", "flag"].includes(it.kind),
    );
    return usual.slice(0, count).map((reference) => this.use(reference, "order"));
  }

  aggregate() {
    const number = this.columns(isNumber)[0];
    if (!number || this.random.chance(0.5)) return "count(*)";
    return `${this.random.pick(["sum", "sum", "avg", "max"])}(${number})`;
  }

  /** A condition on a relation. About half are aimed at one of its indexes. */
  condition(relation = this.random.pick(this.relations)) {
    const { random } = this;
    const { primaryKey, indexes, dependent } = relation.table;
    const on = (column, make = condition) => {
      const reference = new Reference(relation, column);
      const text = make(random, reference, column);
      this.uses.push({ reference, as: make === lowered ? "lowered" : "filter", text });
      return text;
    };
    const aimed = ({ columns, predicate, isLowered }) => {
      if (isLowered) return on(columns[0], lowered);
      // Leaving out the first column asks for a skip scan.
      const first = columns.length > 1 && random.chance(0.15) ? 1 : 0;
      const used = columns.slice(first, random.integer(first + 1, columns.length));
      const parts = used.map((column, i) => on(column, i < used.length - 1 ? equality : condition));
      if (predicate && random.chance(0.8)) parts.push(`${relation.alias}.${predicate}`);
      return parts.join(" AND ");
    };
    const [name] = this.columns((it) => ["name", "email"].includes(it.kind), [relation]);
    const usable = indexes.filter((index) => index.columns.every((column) => column.sample.length > 0));
    return random.weighted([
      [10, () => aimed(random.pick([{ columns: primaryKey }, ...usable]))],
      [10, () => on(this.column((it) => it.kind !== "note", [relation]).column)],
      [name ? 1 : 0, () => on(name.column, lowered)],
      [Boolean(dependent), () => dependent.map((column) => on(column, equality)).join(" AND ")],
    ]);
  }

  where(...conditions) {
    this.conditions.push(...conditions);
    return this;
  }

  /** Adds from `low` to `high` conditions, a few of them an OR. */
  filters(low, high, relations = this.relations) {
    const make = () => {
      const relation = this.random.pick(relations);
      if (this.random.chance(0.85)) return this.condition(relation);
      const other = this.random.chance(0.85) ? relation : this.random.pick(relations);
      return `(${this.condition(relation)} OR ${this.condition(other)})`;
    };
    return this.where(...this.random.list(low, high, make));
  }

  select(list, ...clauses) {
    const where = this.conditions.length > 0 && `WHERE ${this.conditions.join(" AND ")}`;
    return [`SELECT ${[list].flat().join(", ")} FROM ${this.from}`, where, ...clauses]
      .filter(Boolean)
      .join(" ");
  }
}
