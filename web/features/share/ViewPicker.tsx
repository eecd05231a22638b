import { type View, views } from "../../registry";
import { frontViews } from "../../shell/PlaceViews";
import { useSession } from "../../state/hooks";
import { slotOf } from "../../state/layout";
import type { Session } from "../../state/session";
import { Checkbox } from "../../ui/controls";

const PARTS = [
  { id: "caption", title: "Caption" },
  { id: "stage", title: "The stage’s own views" },
  { id: "timeline", title: "Timeline" },
  { id: "stages", title: "Stage buttons" },
];

/** By the first stage or place in a view's `slots`. */
const HOMES: Record<string, string> = {
  bind: "Bind, Rewrite and Finish",
  rewrite: "Bind, Rewrite and Finish",
  finish: "Bind, Rewrite and Finish",
  fork: "Fork and Search",
  search: "Fork and Search",
  run: "Run",
  "what-if": "What if",
};
const homeOf = ({ slots = {} }: View) => HOMES[Object.keys(slots)[0] ?? ""] ?? "Others";

/** The views that make an embed or a slide look like the page does now. */
export function viewsInSight(session: Session): string[] {
  const { views: chosen, place } = session;
  if (chosen.value) return chosen.value;
  if (place.value === "explore") return ["caption", "stage", "timeline"];
  // The rest of the first screen leads to other places, which an embed or a slide lacks.
  if (place.value === "start") return ["correlation"];
  return frontViews(session).map(({ id }) => id);
}

export const titleOf = (id: string) => [...PARTS, ...views].find((view) => view.id === id)?.title ?? id;

interface ViewPickerProps {
  chosen: string[];
  onChange: (chosen: string[]) => void;
}

/** The views that are at hand come first, and the others are folded. They appear in the order of ticking. */
export function ViewPicker({ chosen, onChange }: ViewPickerProps) {
  const session = useSession();
  const [place, stage] = [session.place.value, session.stage.value];
  const offered = views.filter(
    ({ id, slots, when }) => chosen.includes(id) || (!slots?.start && (when?.(session) ?? true)),
  );
  const inSight = viewsInSight(session);
  const isAtHand = (view: View) =>
    view.pane || inSight.includes(view.id) || (place === "explore" && slotOf(view, place, stage));
  const others = offered.filter((view) => !isAtHand(view));
  const homes = [...new Set([...Object.values(HOMES), "Others"])]
    .map((home) => ({ home, list: others.filter((view) => homeOf(view) === home) }))
    .filter(({ list }) => list.length > 0);
  const ticked = others.filter(({ id }) => chosen.includes(id)).map(({ title }) => title);
  const parts = PARTS.filter(({ id }) => place === "explore" || chosen.includes(id));

  const boxes = (list: { id: string; title: string }[]) =>
    list.map(({ id, title }) => (
      <Checkbox
        key={id}
        checked={chosen.includes(id)}
        onChange={(on) => onChange(on ? [...chosen, id] : chosen.filter((other) => other !== id))}
      >
        {title}
      </Checkbox>
    ));
  return (
    <fieldset class="view-picker" aria-label="Views to show">
      <div class="view-boxes">{boxes([...parts, ...offered.filter(isAtHand)])}</div>
      <details>
        <summary>More views{ticked.length > 0 && `: ${ticked.join(", ")}`}</summary>
        {homes.map(({ home, list }) => (
          <fieldset key={home} class="view-boxes">
            <legend class="note">{home}</legend>
            {boxes(list)}
          </fieldset>
        ))}
      </details>
    </fieldset>
  );
}
