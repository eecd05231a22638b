import { views } from "../../registry";
import { useSession } from "../../state/hooks";

const PARTS = [
  { id: "stages", title: "Stage buttons" },
  { id: "caption", title: "Caption" },
  { id: "stage", title: "The stage’s own views" },
  { id: "timeline", title: "Timeline" },
];

/** Views appear in the order in which they are ticked. */
export function ViewPicker({ chosen, onChange }: { chosen: string[]; onChange: (chosen: string[]) => void }) {
  const session = useSession();
  const offered = views.filter(({ id, when }) => chosen.includes(id) || (when?.(session) ?? true));
  return (
    <fieldset class="view-picker" aria-label="Views to show">
      {[...PARTS, ...offered].map(({ id, title }) => (
        <label key={id}>
          <input
            type="checkbox"
            checked={chosen.includes(id)}
            onChange={(event) =>
              onChange(event.currentTarget.checked ? [...chosen, id] : chosen.filter((other) => other !== id))
            }
          />
          {title}
        </label>
      ))}
    </fieldset>
  );
}
