// A query, and an index that someone who reads the query might think of adding.

import { Draft } from "./draft.mjs";
import { FAMILIES } from "./families.mjs";

const FAMILY_NAMES = [
  "scan",
  "scan",
  "join",
  "join",
  "order-limit",
  "exists",
  "group",
  "like",
  "min-max",
  "in",
];

/** `{ family, query, table, definition }`, or undefined if this query suggests no new index. */
export function randomCandidate(random, schema) {
  const draft = new Draft(random, schema);
  const query = FAMILIES[random.pick(FAMILY_NAMES)](draft);
  const use = random.pick(draft.uses.filter(({ reference }) => reference.relation.table.role !== "lookup"));
  if (!use) return undefined;
  const { relation, column } = use.reference;
  const others = draft.uses.filter(({ reference: it }) => it.relation === relation && it.column !== column);
  const other = random.pick(others)?.reference.column.name;
  const flag = others.find(
    ({ text, reference }) => text && ["flag", "category"].includes(reference.column.kind),
  );
  const predicate = flag?.text.replaceAll(`${relation.alias}.`, "");

  const { name } = column;
  const [family, definition] = random.weighted([
    [use.as === "lowered" && 100, () => ["expression", `(lower(${name}))`]],
    [use.as === "pattern" && column.kind !== "code" && 20, () => ["pattern", `(${name} text_pattern_ops)`]],
    [use.as === "order" && 2, () => ["descending", `(${name} DESC)`]],
    [Boolean(other) && 4, () => ["multi-column", `(${name}, ${other})`]],
    [Boolean(other) && 2, () => ["covering", `(${name}) INCLUDE (${other})`]],
    [Boolean(predicate) && 6, () => ["partial", `(${name}) WHERE ${predicate}`]],
    [4, () => ["single", `(${name})`]],
  ]);
  return isThere(relation.table, definition)
    ? undefined
    : { family, query, table: relation.table, definition };
}

/** Whether the table has this index, or one that begins with its columns. */
function isThere({ primaryKey, indexes }, definition) {
  const key = `(${primaryKey.map((column) => column.name).join(", ")})`;
  const plain = (text) => text.replace(/ DESC( NULLS LAST)?/, "");
  const wanted = plain(definition);
  const existing = [
    key,
    ...indexes.filter((it) => !it.predicate || it.definition === definition).map((it) => it.definition),
  ];
  return existing.map(plain).some((it) => it.startsWith(wanted) || it.startsWith(wanted.replace(/\)$/, ",")));
}
