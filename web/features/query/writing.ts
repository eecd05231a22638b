// What becomes of a scenario when the user writes in it.

import type { Scenario } from "../../generated";
import { OWN_TITLE } from "../../state/moment";
import type { Session } from "../../state/session";

export type Source = "query" | "schema";

const isSameText = (a = "", b = "") => a.trim() === b.trim();

/** An example's title stays only while its tables and its query do. */
function retitle(draft: Scenario, session: Session) {
  const first = session.baseline.peek();
  if (session.get(OWN_TITLE) || first.dataset === "files") return;
  const isAsOpened =
    draft.dataset === first.dataset &&
    isSameText(draft.query, first.query) &&
    isSameText(draft.schema, first.schema);
  if (isAsOpened && first.title !== undefined) draft.title = first.title;
  else delete draft.title;
}

export function write(session: Session, source: Source, text: string): void {
  session.edit((draft) => {
    if (text === "") delete draft[source];
    else draft[source] = text;
    retitle(draft, session);
  }, source);
}

/** Puts a statement, such as CREATE INDEX, on a line of its own just before the query. */
export async function writeBeforeQuery(session: Session, statement: string): Promise<void> {
  const { query = "" } = session.scenario.peek();
  const at = (await session.engine.lastQuery(query))?.from ?? 0;
  session.edit((draft) => {
    if (draft.query === query) draft.query = `${query.slice(0, at)}${statement}\n${query.slice(at)}`;
  });
}

/** Keeps what the user wrote. A query that came with the dataset goes with it, and so do the edits that were for it. */
export function dropDataset(session: Session): void {
  const { schema, query, profile } = session.scenario.peek();
  if (isSameText(query, session.baseline.peek().query) && !session.get(OWN_TITLE))
    session.open({ scenario: { version: 1, ...(schema && { schema }), ...(profile && { profile }) } });
  else
    session.edit((draft) => {
      delete draft.dataset;
      delete draft.files;
      retitle(draft, session);
    });
}
