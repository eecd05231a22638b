import type { Margin, Tipping } from "../../../generated";
import { useExperiment } from "../../../state/experiment";
import { useSession } from "../../../state/hooks";
import { Button } from "../../../ui/controls";
import { ExperimentFrame } from "../../../ui/ExperimentFrame";
import { capitalized, formatNumber } from "../../../ui/format";
import { Num } from "../../../ui/Num";
import { useEditor } from "../../statistics/editor";
import { NoJoins } from "./controls";
import { AXIS } from "./moved";
import { useHasJoins } from "./numbers";

/** The bars span this many powers of ten on each side. */
const DECADES = 4;
const reach = (tipping: Tipping | null) => (tipping ? Math.min(1, Math.log10(tipping.factor) / DECADES) : 1);

export function SensitivityView() {
  const experiment = useExperiment("sensitivity", {}, { showsPartial: true });
  const { margins, done } = experiment.report ?? {};
  if (!useHasJoins() && experiment.error) return <NoJoins title="Sensitivity" />;
  return (
    <ExperimentFrame
      title="Sensitivity"
      experiment={experiment}
      sentence={<Sentence margin={done === 1 ? (margins?.[0] ?? null) : undefined} />}
    >
      <p class="muted">
        Each statistic is moved alone, and the most fragile comes first. Click a limit to cross it, or a name
        to see the two plans.
      </p>
      <table class="margins">
        <thead>
          <tr>
            <th>statistic</th>
            <th class="right">now</th>
            <th class="right">flips below</th>
            <th class="margin-scale">
              <div>
                <span>÷10,000</span> holds <span>×10,000</span>
              </div>
            </th>
            <th>flips above</th>
          </tr>
        </thead>
        <tbody>
          {margins?.map((margin) => (
            <Row key={margin.knob.parameter} margin={margin} />
          ))}
        </tbody>
      </table>
    </ExperimentFrame>
  );
}

/** `margin` is the most fragile one, once all have been tried. */
function Sentence({ margin }: { margin: Margin | null | undefined }) {
  if (margin === undefined) return <>How far can each statistic be wrong before the plan changes?</>;
  const tippings = [margin?.below, margin?.above].flatMap((tipping) => tipping ?? []);
  const [nearest] = tippings.toSorted((a, b) => a.factor - b.factor);
  if (!margin || !nearest) return <>No statistic alone changes the plan, even if it is 10,000 times off.</>;
  return (
    <>
      The plan hangs most on the <b>{margin.knob.label}</b>. It changes if that goes from{" "}
      <Num value={margin.knob.value} /> to <b>{formatNumber(nearest.rounded)}</b>.
    </>
  );
}

function Row({ margin: { knob, below, above } }: { margin: Margin }) {
  const session = useSession();
  const editor = useEditor();
  const { parameter } = knob;
  const name = capitalized(knob.label);
  const compare = () =>
    session.change(() => {
      session.put(AXIS, { parameter });
      session.showView("correlation");
    });
  const end = (tipping: Tipping | null, sign: string) =>
    tipping ? (
      <Button
        class="link"
        title={`Try it: the plan becomes ${tipping.description}`}
        onClick={() => editor.set({ parameter, value: tipping.rounded })}
      >
        {formatNumber(tipping.rounded)}{" "}
        <span class="muted">{knob.log && `${sign}${formatNumber(tipping.factor)}`}</span>
      </Button>
    ) : (
      <span class="muted">holds</span>
    );
  return (
    <tr>
      <td class="margin-name">
        {session.views.value ? (
          name
        ) : (
          <Button class="link" onClick={compare}>
            {name}
          </Button>
        )}
      </td>
      <td class="right">
        <Num value={knob.value} />
      </td>
      <td class="right">{end(below, "÷")}</td>
      <td class="margin-scale">
        <div class="margin">
          <i style={{ left: `${50 - 50 * reach(below)}%`, right: `${50 - 50 * reach(above)}%` }} />
        </div>
      </td>
      <td>{end(above, "×")}</td>
    </tr>
  );
}
