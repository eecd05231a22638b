// Ways to finish a draft: what it selects, and how it is grouped, sorted and cut.

export const limit = (random) => `LIMIT ${random.pick([1, 10, 20, 50, 100, 500, 5000])}`;

/** A few columns, all of one table's, or only those of an index, which allows an index-only scan. */
export function outputs(draft) {
  const { random } = draft;
  const { alias, table } = random.pick(draft.relations);
  const ofIndex = ({ columns, included = [] }) => columns.concat(included).map((it) => `${alias}.${it.name}`);
  return random.weighted([
    [5, () => draft.columns().slice(0, random.integer(1, 4))],
    [2, () => [`${alias}.*`]],
    [1, () => ofIndex(random.pick([{ columns: table.primaryKey }, ...table.indexes]))],
  ]);
}

export function orderBy(draft, count) {
  const { random } = draft;
  const usual = random.pick(["", " DESC"]);
  const direction = () => (random.chance(0.85) ? usual : random.pick(["", " DESC", " DESC NULLS LAST"]));
  const keys = draft.sortColumns(count).map((column) => `${column}${direction()}`);
  return `ORDER BY ${keys.join(", ")}`;
}

export const listed = (draft) => draft.select(outputs(draft));

export const topRows = (draft) => draft.select(outputs(draft), orderBy(draft, 1), limit(draft.random));

export function grouped(draft, { having } = {}) {
  const { random } = draft;
  const keys = draft.groupColumns(random.pick([1, 1, 1, 2]));
  const aggregates = [...new Set(random.list(1, 2, () => draft.aggregate()))];
  const order = random.weighted([
    [5, () => ""],
    [2, () => `ORDER BY ${keys.join(", ")}`],
    [1, () => `ORDER BY ${keys.join(", ")} ${limit(random)}`],
    [2, () => `ORDER BY ${aggregates[0]} DESC ${limit(random)}`],
  ]);
  return draft.select([...keys, ...aggregates], `GROUP BY ${keys.join(", ")}`, having, order);
}

export function anyEnding(draft) {
  return draft.random.weighted([
    [4, () => listed(draft)],
    [2, () => draft.select(draft.aggregate())],
    [2, () => grouped(draft)],
    [2, () => topRows(draft)],
  ]);
}
