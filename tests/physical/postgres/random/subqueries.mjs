// The families of query that have a query inside them.

import { isNumber } from "./columns.mjs";
import { anyEnding, limit, listed, orderBy, outputs } from "./endings.mjs";

export const exists = (operator) => (query) => {
  query.start().tables(1, 3);
  const { draft, outer, inner } = query.subquery();
  draft
    .tables(1, query.random.pick([1, 1, 2]))
    .where(`${inner} = ${outer}`)
    .filters(0, 1);
  return anyEnding(query.where(`${operator} (${draft.select("1")})`).filters(0, 2));
};

export const among = (operator) => (query) => {
  const { random } = query;
  query.start().tables(1, 2);
  const { draft, outer, inner } = query.subquery();
  draft.tables(1, random.pick([1, 1, 2])).filters(random.chance(0.85) ? 1 : 0, 1);
  const isGrouped = inner.column.kind === "key" && random.chance(0.2);
  const subquery = draft.select(
    inner,
    isGrouped && `GROUP BY ${inner} HAVING count(*) > ${random.integer(1, 9)}`,
  );
  return anyEnding(query.where(`${outer} ${operator} (${subquery})`).filters(0, 1));
};

export function scalar(query) {
  const { random } = query;
  query.start().tables(1, 2).filters(1, 2);
  const { draft, outer, inner } = query.subquery();
  const correlated = () => draft.where(`${inner} = ${outer}`).filters(0, 1);
  const selected = (subquery) =>
    query.select([...outputs(query), `(${subquery})`], random.chance(0.3) && limit(random));
  return random.weighted([
    [3, () => selected(correlated().select(draft.aggregate()))],
    [1, () => selected(correlated().select(draft.column(), orderBy(draft, 1), "LIMIT 1"))],
    [2, () => listed(query.where(`(${correlated().select("count(*)")}) > ${random.integer(0, 5)}`))],
    [2, () => anyEnding(query.where(`${outer} = (${draft.filters(0, 1).select(`max(${inner})`)})`))],
    [2, () => anyEnding(query.where(aboveAverage(query)))],
  ]);
}

function aboveAverage(query) {
  const { column, relation } =
    query.columns(isNumber)[0] ?? query.column((it) => ["id", "key"].includes(it.kind));
  return `${relation.alias}.${column.name} > (SELECT avg(other.${column.name}) FROM ${relation.table.name} other)`;
}

/** A join with a subquery that is grouped, distinct, cut short, or simple enough to pull up. */
export function derived(query) {
  const { random } = query;
  query.start().tables(1, 2).filters(0, 2);
  const { draft, outer, inner } = query.subquery();
  draft.filters(0, 1);
  const columns = (value) => [`${inner} AS ref`, `${value} AS val`];
  const subquery = random.weighted([
    [4, () => draft.select(columns(draft.aggregate()), `GROUP BY ${inner}`)],
    [1, () => draft.select(`DISTINCT ${columns(draft.groupColumns(1)[0]).join(", ")}`)],
    [2, () => draft.select(columns(draft.column()), orderBy(draft, 1), limit(random))],
    [2, () => draft.tables(1, 2).select(columns(draft.column()))],
  ]);
  query.from += ` ${random.pick(["JOIN", "JOIN", "LEFT JOIN"])} (${subquery}) d ON d.ref = ${outer}`;
  return query.select(
    [...outputs(query), "d.val"],
    random.chance(0.3) && `ORDER BY d.val DESC ${limit(random)}`,
  );
}
