import { views } from "../../registry";
import { useSession } from "../../state/hooks";
import { Checkbox } from "../../ui/controls";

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
  const tick = (id: string, on: boolean) =>
    onChange(on ? [...chosen, id] : chosen.filter((other) => other !== id));
  return (
    <fieldset class="view-picker" aria-label="Views to show">
      {[...PARTS, ...offered].map(({ id, title }) => (
        <Checkbox key={id} checked={chosen.includes(id)} onChange={(on) => tick(id, on)}>
          {title}
        </Checkbox>
      ))}
    </fieldset>
  );
}
