import { formatNumber, significant } from "../../../ui/format";

/** The change in whole percent. */
const change = (gain: number) => Math.round(100 * Math.abs(1 / gain - 1));

export const isSaving = (gain: number) => gain > 1 && change(gain) > 0;

/** `value` is the figure before over the figure after. */
export function Gain({ value }: { value: number }) {
  if (change(value) === 0) return <span class="gain role-dropped">the same</span>;
  const times = Math.max(value, 1 / value);
  const amount = times < 2 ? `${change(value)}%` : `${formatNumber(significant(times, 2))}×`;
  return (
    <span
      class={`gain ${value > 1 ? "role-kept" : "role-bad"}`}
    >{`${amount} ${value > 1 ? "less" : "more"}`}</span>
  );
}
