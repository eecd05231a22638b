// Random queries that each compute one typed expression, from constants or from the table's columns.

import { CONSTANTS, FAMILIES, FORMS, GENERIC, QUERIES, regex, TRANSCENDENTAL } from "./forms.mjs";
import { quoted, spelling, TYPES } from "./values.mjs";

const KINDS = [...new Set(TYPES.map(({ kind }) => kind))];
const COMPARED = [
  ...KINDS,
  "text",
  "text",
  "text",
  "number",
  "number",
  "number",
  "exact",
  "moment",
  "moment",
];
const IS_NUMBER = /^-?\d+(\.\d+)?(e-?\d+)?$/;

/** `{ sql, parts, isApproximate }`, where `parts` has a query for each operand within. */
export function typedQuery(random) {
  const readsTable = random.chance(0.4);
  const generator = new Generator(random, readsTable);
  const depth = random.pick([1, 1, 1, 2, 2, 3]);
  const query = (expression) => `SELECT ${expression}${readsTable ? " FROM v ORDER BY id" : ""}`;
  if (readsTable && random.chance(0.35)) {
    return { sql: generator.fill(random.pick(QUERIES), depth), parts: generator.operands.map(query) };
  }
  const isApproximate = random.chance(0.03);
  const kind = random.pick([...KINDS, ...Object.keys(FORMS), "bool", "bool", "decimal", "text", "text"]);
  const expression = isApproximate
    ? generator.fill(random.pick(TRANSCENDENTAL), 1)
    : generator.of(kind, depth);
  return { sql: query(expression), parts: generator.operands.map(query), isApproximate };
}

class Generator {
  constructor(random, readsTable) {
    Object.assign(this, { random, readsTable, operands: [] });
  }

  type(family) {
    const kind = FAMILIES[family] ? this.random.pick(FAMILIES[family]) : family;
    return this.random.pick(TYPES.filter((type) => type.kind === kind));
  }

  of(family, depth) {
    const { random } = this;
    const type = this.type(family);
    if (depth === 0) return this.leaf(type);
    const forms = FORMS[type.kind];
    const source = () => random.pick([type.kind, "text", "number", "dated", random.pick(KINDS)]);
    return random.weighted([
      [Boolean(forms) && 7, () => this.fill(random.pick(forms), depth, family)],
      [1.2, () => this.fill(random.pick(GENERIC), depth, random.chance(0.5) ? family : this.familyOf(type))],
      [1.5, () => `CAST(${this.of(source(), depth - 1)} AS ${type.sql})`],
      [type.kind === "text" && 1, () => `(${this.of(random.pick(KINDS), depth - 1)})::${type.sql}`],
      [0.3, () => this.leaf(type)],
    ]);
  }

  familyOf({ kind }) {
    return ["number", "moment"].find((family) => FAMILIES[family].includes(kind)) ?? kind;
  }

  leaf(type) {
    const { random } = this;
    const text = spelling(random, type, true);
    const isBare = IS_NUMBER.test(text) && FAMILIES.number.includes(type.kind);
    return random.weighted([
      [this.readsTable && 12, () => type.column],
      [4, () => `${quoted(text)}::${type.sql}`],
      [1.5, () => quoted(text)],
      [isBare && 3, () => `(${text})`],
    ]);
  }

  fill(form, depth, same) {
    const { random } = this;
    const any = random.pick(COMPARED);
    const inner = (family) => {
      const operand = this.of(family, random.chance(0.6) ? depth - 1 : 0);
      this.operands.push(operand);
      return operand;
    };
    return form.replaceAll(/\{([a-z]\w+)\}/g, (_, hole) => {
      if (hole === "regex") return quoted(regex(random));
      if (hole === "keyed") return `coalesce(${this.type(any).column}, ${inner(any)})`;
      if (hole in CONSTANTS) return random.pick(CONSTANTS[hole]);
      return inner({ same, any, other: random.pick(KINDS) }[hole] ?? hole);
    });
  }
}
