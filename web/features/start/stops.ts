// "Watch it decide": the plan, the graph and the memo, brought in one at a time.

import * as v from "valibot";
import { field } from "../../state/field";
import type { Position } from "../../state/position";
import type { Session } from "../../state/session";

interface Stop {
  title: string;
  paragraphs: string[];
  /** Without them, the whole of Explore. */
  views?: string[];
  position: (session: Session) => Position | Promise<Position>;
}

/** The stage's own result is its last change, which the plan would mark. */
const afterRewriting = (session: Session): Position =>
  session.planned.peek()?.outline.stages.find(({ id }) => id === "rewrite")?.last ?? 0;

/** The step at which the search prices its first pair or, backwards, its last. */
async function pairAtEnd(session: Session, isFirst: boolean): Promise<Position> {
  const end = isFirst ? 0 : (session.planned.peek()?.outline.stepCount ?? 1) - 1;
  return (await session.run.seek(end, isFirst, {})) ?? { stage: "search" };
}

export const STOPS: Stop[] = [
  {
    title: "The plan",
    paragraphs: [
      "SQL says which rows you want. A plan says how to get them.",
      "Read it from the bottom. Tables are read, filters (σ) drop rows, and each join (⋈) matches the rows of two inputs. The numbers are the optimizer's guesses at how many rows pass.",
      "So far the tables are joined in the order in which the query names them. Another order may handle far fewer rows.",
    ],
    views: ["plan"],
    position: afterRewriting,
  },
  {
    title: "The graph",
    paragraphs: [
      "To choose an order, the optimizer forgets the one that was written, and keeps only this graph.",
      "Each circle is a table, with the rows that its filters are expected to leave. Each line is a condition that joins two of them.",
      "Any order that follows the lines gives the same answer. Point at a table to find it in both pictures.",
    ],
    views: ["plan", "graph"],
    position: () => ({ stage: "fork" }),
  },
  {
    title: "The memo",
    paragraphs: [
      "Now it tries joins, from small to large. Each try joins a blue set of tables with an orange one, and has a cost: the work that it is expected to take.",
      "The memo is its notebook. For each set of tables it holds the cheapest way found so far to join them, so nothing is worked out twice.",
      "Press → or Play, and watch the memo fill.",
    ],
    views: ["caption", "graph", "memo", "timeline"],
    position: (session) => pairAtEnd(session, true),
  },
  {
    title: "The decision",
    paragraphs: [
      "This is the last try. Where two ways reach the same set of tables, the memo keeps the cheaper. Its entry for all the tables is the plan that runs.",
      "Other guesses give other costs, and then the other way may win. That is the flip that the slider shows.",
      "The timeline below holds every step from the text to the result. The query and the guesses are in the tabs beside this text, and you can change them all.",
    ],
    position: (session) => pairAtEnd(session, false),
  },
];

export const STOP = field("tour.stop", v.nullable(v.picklist(STOPS.map((_, index) => index))), null);

export async function goToStop(index: number, session: Session): Promise<void> {
  const stop = STOPS[index];
  const position = await stop?.position(session);
  session.change(() => {
    session.put(STOP, stop ? index : null);
    if (stop)
      session.update({ place: "explore", views: stop.views, position, selection: undefined, tabs: [] });
    else session.update({ views: undefined });
  });
}
