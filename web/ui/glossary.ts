// The terms of art, each explained once for the whole page.

/** `forms` is a pattern for the ways in which a sentence says it. Without one, only `Term` names it. */
type Entry = { forms?: string; meaning: string };

export const GLOSSARY = {
  "access path": {
    forms: "access paths?",
    meaning: "One way to read a table: from end to end, or through one of its indexes.",
  },
  acyclic: { forms: "acyclic", meaning: "The query's join conditions form no ring of tables." },
  aggregate: {
    forms: "aggregates?",
    meaning: "Groups rows and sums each group up, as count(*) with GROUP BY does.",
  },
  "anti join": {
    forms: "anti[- ]joins?",
    meaning: "A join that keeps the rows with no match on the other side, as NOT EXISTS does.",
  },
  binder: {
    forms: "binder",
    meaning: "The first stage. It looks up each name in the query, and turns the clauses into a plan.",
  },
  bitmap: {
    forms: "bitmaps?(?: heap| index)?(?: scans?)?",
    meaning:
      "A scan that first marks the rows that an index names, and then reads their pages in the table's order, each once.",
  },
  "B-tree": { forms: "B-trees?", meaning: "The usual kind of index. It keeps its keys sorted." },
  "Bloom filter": {
    forms: "Bloom filters?",
    meaning:
      "A small array of bits that stands for a set of keys. It may let a wrong key through, but never turns a right one away.",
  },
  budget: {
    forms: "budget",
    meaning: "How many pairs the exact search may try before a quicker, rougher method takes over.",
  },
  "build side": {
    forms: "build sides?",
    meaning: "The input of a hash join that is read first and held in memory. The smaller one is best.",
  },
  bushy: { forms: "bushy", meaning: "A plan in which some join takes two other joins as its inputs." },
  cardinality: { forms: "cardinalit(?:y|ies)", meaning: "The number of rows that a table or a join gives." },
  clique: {
    forms: "cliques?",
    meaning: "A query in which every table has a join condition with every other.",
  },
  clustered: {
    forms: "(?:un)?clustered",
    meaning:
      "An index is clustered if the table's rows are stored in its order, so that neighbours share a page.",
  },
  complement: {
    forms: "complements?",
    meaning: "The second half of a pair: other tables, which a join condition links to the first half.",
  },
  correlation: {
    forms: "correlations?",
    meaning:
      "How far the value in one column tells you the value in another: 0 is not at all, and 1 is fully.",
  },
  cost: {
    forms: "cost(?:s|ed)?",
    meaning:
      "The optimizer's guess at how much work a plan is, such as the rows that its joins make. It only serves to compare plans, and is not a time.",
  },
  "cross product": {
    forms: "cross products?",
    meaning: "A join with no condition: every row of one side with every row of the other.",
  },
  CTE: { forms: "CTEs?", meaning: "A common table expression: a subquery that WITH gives a name." },
  "dependent join": {
    forms: "dependent joins?",
    meaning: "A subquery taken literally: its right side runs again for each row of its left side.",
  },
  "distinct values": { forms: "distinct values", meaning: "How many different values a column holds." },
  decorrelation: {
    forms: "decorrelation",
    meaning: "Turning a subquery that would run once for each row into a join that runs once.",
  },
  domain: {
    forms: "domain",
    meaning:
      "The different values that a subquery takes from the query round it. It is answered once for each.",
  },
  DPhyp: {
    forms: "DPhyp",
    meaning:
      "A search that finds the cheapest join order by solving small sets of tables first, and each set once.",
  },
  edge: {
    forms: "edges?",
    meaning: "A line in the query graph. It stands for a join condition between its ends.",
  },
  estimate: {
    forms: "estimat(?:es?|ed|or)",
    meaning: "The optimizer's guess at a number of rows, worked out from statistics before anything runs.",
  },
  "false positive": {
    forms: "false positives?",
    meaning: "A key that a Bloom filter lets through though it was never added. The join drops it later.",
  },
  "functional dependency": {
    forms: "functional dependenc(?:y|ies)|determines",
    meaning: "One column determines another if rows that agree on the first always agree on the second.",
  },
  Gather: {
    forms: "Gather(?: Merge)?",
    meaning: "Starts parallel workers, and collects their rows. Gather Merge keeps the rows in order.",
  },
  greedy: {
    forms: "greedy",
    meaning: "A quick search that always makes the join that looks best now, and never goes back.",
  },
  "hash join": {
    forms: "hash joins?",
    meaning: "A join that puts one input in a hash table, and looks up each row of the other in it.",
  },
  "hash table": {
    forms: "hash tables?",
    meaning: "Rows held in memory by their key, so that those with a given key are found at once.",
  },
  heuristic: {
    forms: "heuristics?",
    meaning: "A quick search that usually finds a good plan, but may miss the best.",
  },
  histogram: {
    forms: "histograms?",
    meaning: "A summary of how a column's values are spread, from which the rows in a range are guessed.",
  },
  hyperedge: {
    forms: "hyperedges?",
    meaning:
      "A join condition that needs several tables to have been joined on one side before it can be used.",
  },
  "index-only scan": {
    forms: "index[- ]only scans?",
    meaning: "A scan of an index that holds every column that the query needs, so the table is not read.",
  },
  "interesting order": {
    forms: "interesting orders?",
    meaning: "An order of rows that a later join, GROUP BY or ORDER BY could use, and so spare a sort.",
  },
  join: {
    forms: "join(?:s|ed|ing)?",
    meaning:
      "Matches the rows of two inputs by a condition. Many tables are joined two at a time, in some order.",
  },
  "left-deep": {
    forms: "left-deep",
    meaning: "A plan that adds one table at a time to what it has joined so far.",
  },
  "mark join": {
    forms: "mark joins?",
    meaning: "A join that keeps every row, and adds a true or false: whether it has a match.",
  },
  materialized: { forms: "materialized", meaning: "Computed once and kept, to be read several times." },
  memo: {
    forms: "memo",
    meaning: "The search's notebook. For each set of tables it holds the cheapest plan found so far.",
  },
  Memoize: {
    forms: "Memoize",
    meaning:
      "A cache inside a loop. It keeps the rows for each key, so a key that comes again costs nothing.",
  },
  "merge join": {
    forms: "merge joins?",
    meaning: "A join that walks through two sorted inputs side by side.",
  },
  "nested loop": {
    forms: "nested[- ]loops?",
    meaning: "A join that goes through one input again for each row of the other.",
  },
  operator: {
    forms: "operators?",
    meaning: "One step of a plan, such as a scan, a filter, a join or a sort.",
  },
  optimizer: { meaning: "The part of a database that chooses how to run a query." },
  "outer join": {
    forms: "(?:outer|left|right|full) joins?",
    meaning: "A join that also keeps the rows with no match, and fills the missing columns with NULL.",
  },
  padded: {
    forms: "padd(?:ed|ing)",
    meaning: "An outer join keeps a row that has no match, and pads it: the other side's columns are NULL.",
  },
  page: { forms: "pages", meaning: "The unit in which a table is read from disk. One page holds many rows." },
  pair: {
    forms: "pairs?(?! (?:of rows|that reach|it ))",
    meaning: "Two sets of tables that could be joined to each other. The search tries one pair at a time.",
  },
  pass: {
    forms: "(?<=^The )pass",
    meaning: "One sweep of the optimizer over the plan, which makes one kind of change.",
  },
  plan: { meaning: "The steps by which a database answers a query: what it reads, and what it joins first." },
  "predicate transfer": {
    forms: "predicate transfer",
    meaning:
      "Before any join runs, the tables tell each other which keys are left, and drop rows that cannot match.",
  },
  predicate: { forms: "predicates?", meaning: "A condition on rows, such as one in WHERE or ON." },
  "probe side": {
    forms: "probe(?: sides?|[sd])?",
    meaning: "The input of a hash join whose rows stream past, each looked up in the hash table.",
  },
  profile: {
    forms: "profile",
    meaning:
      "Whose rules the optimizer plans by, such as PostgreSQL's or a textbook's. A menu at the top chooses it.",
  },
  projection: {
    forms: "projections?",
    meaning: "The step of a plan that picks columns, or computes new ones.",
  },
  pushdown: {
    forms: "pushdown",
    meaning:
      "Moving a filter down the plan, towards its table, so that rows are dropped as early as they can be.",
  },
  "q-error": {
    forms: "q-errors?",
    meaning: "How many times too high or too low an estimate is. 1 is exactly right.",
  },
  "query graph": {
    forms: "(?:query )?graph",
    meaning: "The query drawn with a node for each table and a line for each join condition.",
  },
  regret: {
    forms: "regret",
    meaning:
      "How many times as much the chosen plan really costs as the best plan. 1 means that nothing was lost.",
  },
  relation: { forms: "relations?", meaning: "A table, or a subquery that is joined as if it were one." },
  scan: { forms: "scan(?:s|ned|ning)?", meaning: "Reads the rows of a table, from first to last." },
  selectivity: {
    forms: "selectivit(?:y|ies)",
    meaning: "The share of rows that a condition keeps. 0.01 is one row in a hundred.",
  },
  "sequential scan": {
    forms: "seq(?:uential)? scans?",
    meaning: "Reads a whole table from its first page to its last.",
  },
  "semi join": {
    forms: "semi[- ]joins?",
    meaning: "A join that keeps each row once if it has any match on the other side, as EXISTS does.",
  },
  "single join": {
    forms: "single joins?",
    meaning: "A join for a subquery that gives one value. It fails if a row finds two matches.",
  },
  statistics: {
    forms: "statistics",
    meaning: "What the optimizer knows of the data without reading it, such as each table's number of rows.",
  },
  subgraph: {
    forms: "subgraphs?",
    meaning: "The first half of a pair: some of the tables, all linked to each other by join conditions.",
  },
  "top-N": {
    forms: "top-N",
    meaning:
      "ORDER BY and LIMIT in one step, which holds only the best rows so far and never sorts the rest.",
  },
} satisfies Record<string, Entry>;

export type TermName = keyof typeof GLOSSARY;

const SPOKEN = (Object.entries(GLOSSARY) as [TermName, Entry][]).filter(([, { forms }]) => forms);

/** One group for each term. A word that touches `_` or `.name` is part of a name. */
const ANY_TERM = new RegExp(
  `(?<![\\w.-])(?:${SPOKEN.map(([, { forms }]) => `(${forms})`).join("|")})(?![\\w-]|\\.\\w)`,
  "gi",
);

export interface Piece {
  text: string;
  term?: TermName;
}

/**
 * Cuts `text` at the terms that are not yet in `seen`, and adds them to it. A sentence can hold the user's own
 * names, so words for which `isName` holds are left alone.
 */
export function findTerms(text: string, seen: Set<TermName>, isName = (_word: string) => false): Piece[] {
  const pieces: Piece[] = [];
  let end = 0;
  for (const match of text.matchAll(ANY_TERM)) {
    const [words, index] = [match[0], match.index];
    const term = SPOKEN.find((_, group) => match[group + 1])?.[0];
    if (!term || seen.has(term) || isName(words)) continue;
    seen.add(term);
    pieces.push({ text: text.slice(end, index) }, { text: words, term });
    end = index + words.length;
  }
  return [...pieces, { text: text.slice(end) }].filter((piece) => piece.text);
}

/** Whether a query uses a word as a name. JOIN is the one term that is also its keyword. */
export const namesIn = (query: string) => (word: string) =>
  /^(?!join$)\w+$/i.test(word) && new RegExp(`\\b${word}\\b`, "i").test(query);
