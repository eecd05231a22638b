// "Watch it decide": the plan, the graph and the memo, brought in one at a time.

import * as v from "valibot";
import { field } from "../../state/field";
import type { Position } from "../../state/position";
import type { Session } from "../../state/session";
import { firstScreen } from "./first-screen";

interface Stop {
  title: string;
  paragraphs: string[];
  views: string[];
  /** The one that it is about, which a phone shows first. */
  subject: string;
  position: (session: Session) => Position | Promise<Position>;
}

/** The stage's own result is its last change, which the plan would mark. */
const afterRewriting = (session: Session): Position =>
  session.planned.peek()?.outline.stages.find(({ id }) => id === "rewrite")?.last ?? 0;

const atFirstPair = async (session: Session): Promise<Position> =>
  (await session.run.seek(0, true, {})) ?? { stage: "search" };

const ABOUT_PLANS = [
  "SQL says which rows you want. A plan says how to get them.",
  "Read it from the bottom. Tables are read, filters (σ) drop rows, and each join (⋈) matches the rows of two inputs. The numbers are the optimizer's guesses at how many rows pass.",
];

const STOPS: Stop[] = [
  {
    title: "The plan",
    paragraphs: [
      ...ABOUT_PLANS,
      "So far the tables are joined in the order in which the query names them. Another order may handle far fewer rows.",
    ],
    views: ["plan"],
    subject: "plan",
    position: afterRewriting,
  },
  {
    title: "The graph",
    paragraphs: [
      "To choose an order, the optimizer forgets the one that was written, and keeps only this graph.",
      "Each circle is a table, with the rows that its filters are expected to leave. Each line is a condition that joins two of them.",
      "Any order that follows the lines gives the same answer. Point at a table to find it in the plan.",
    ],
    views: ["plan", "graph"],
    subject: "graph",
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
    subject: "memo",
    position: atFirstPair,
  },
  {
    title: "The decision",
    paragraphs: [
      "Every try is made. Where two ways reached the same set of tables, the memo kept the cheaper. Its entry for all the tables, in green, is the winner.",
      "Other guesses give other costs, and then another way may win. That is the flip that the slider shows.",
      "The timeline below holds every step from the text to the result. Explore also has the query and the guesses, and you can change them all.",
    ],
    views: ["caption", "memo", "best", "timeline"],
    subject: "memo",
    position: () => ({ stage: "search" }),
  },
];

/** The graph and the memo would be empty. */
const NO_JOIN: Stop = {
  title: "Nothing to decide",
  paragraphs: [
    ...ABOUT_PLANS,
    "This query joins no tables, so there is no order to choose. It takes a join to see the optimizer search.",
  ],
  views: ["plan"],
  subject: "plan",
  position: afterRewriting,
};

/** Nothing is known of a query that fails: `planned` is then an earlier query's. */
const joinsNothing = ({ planned, error }: Session) =>
  !error.value && !!planned.value?.outline.searches.every(({ relations }) => relations.length < 2);

/** May read signals. */
export const hasOrderToChoose = (session: Session) => !session.error.value && !joinsNothing(session);

export const stopsOf = (session: Session) => (joinsNothing(session) ? [NO_JOIN] : STOPS);

export const STOP = field("tour.stop", v.nullable(v.picklist(STOPS.map((_, index) => index))), null);

export async function goToStop(index: number, session: Session): Promise<void> {
  const stop = stopsOf(session)[index];
  const position = await stop?.position(session);
  session.change(() => {
    session.put(STOP, stop ? index : null);
    if (stop)
      session.update({
        place: "explore",
        views: stop.views,
        position,
        selection: undefined,
        tabs: [stop.subject],
      });
    else session.update({ views: undefined, tabs: [] });
  });
}

/** Begins the tour again, on the first screen's query. */
export function tourTheExample(session: Session): Promise<void> {
  return session.change(async () => {
    session.open(firstScreen);
    await session.untilPlanned();
    await goToStop(0, session);
  });
}
