import { views } from "../../registry";
import { useSession } from "../../state/hooks";
import { Select } from "../../ui/controls";

/** Chooses among the views that are in sight, and their groups. */
export function SubjectField({ value, onChange }: { value: string; onChange: (subject: string) => void }) {
  const { root, place } = useSession();
  const shown = views.filter(({ id }) => root.querySelector(`[data-view="${id}"]`));
  const together = place.value === "explore" ? "The caption and the stage’s views" : "These views together";
  const options = [
    ["stage", together] as const,
    ["page", "The whole page"] as const,
    ...shown.map(({ id, title }) => [id, title] as const),
  ];
  return (
    <label>
      Picture of
      <Select value={value} options={options} onChange={onChange} />
    </label>
  );
}
