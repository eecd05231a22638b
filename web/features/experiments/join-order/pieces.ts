// A join tree in the making: the tables, and the joins that the user has made of them so far.

/** A table of the piece that probes, and one of the piece that builds. */
export type Join = [probe: string, build: string];

export interface Piece {
  /** It stands for the piece in a `Join`. */
  first: string;
  tables: string[];
  /** As the setting `search.tree` reads it. */
  text: string;
}

/** A join of tables that the query no longer has is passed over. */
export function piecesOf(tables: string[], joins: Join[]): Piece[] {
  let pieces = tables.map((table): Piece => ({ first: table, tables: [table], text: table }));
  for (const join of joins) {
    const [probe, build] = join.map((table) => pieces.find((piece) => piece.tables.includes(table)));
    if (!probe || !build || probe === build) continue;
    const text = `${probe.text} ⋈ ${build.tables.length > 1 ? `(${build.text})` : build.text}`;
    const joined = { first: probe.first, tables: [...probe.tables, ...build.tables], text };
    pieces = pieces.filter((piece) => piece !== build).map((piece) => (piece === probe ? joined : piece));
  }
  return pieces;
}
