import type { NamedPlan } from "../../../generated";

/** A plan's letter, by which a picture names it as well as by its colour. */
export const planLetter = (plan: number) => (plan < 26 ? String.fromCharCode(65 + plan) : String(plan + 1));

/** A plan's whole description is written out only up to this length. */
const LONGEST = 110;

export interface LegendEntry {
  plan: NamedPlan;
  letter: string;
  color: string;
  note: string;
}

export function Legend({ entries }: { entries: LegendEntry[] }) {
  return (
    <ul class="plan-legend">
      {entries.map(({ plan: { label, description }, letter, color, note }) => (
        <li key={letter} title={description}>
          <i style={{ background: color }} />
          <div>
            <b>
              {letter}: {label}
            </b>{" "}
            <span class="muted">{note}</span>
            {description.length <= LONGEST && description !== label && <div class="note">{description}</div>}
          </div>
        </li>
      ))}
    </ul>
  );
}
