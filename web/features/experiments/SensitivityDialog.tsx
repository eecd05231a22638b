import type { Margin, Tipping } from "../../generated";
import { useExperiment } from "../../state/experiment";
import { Button } from "../../ui/controls";
import { ExperimentFrame } from "../../ui/ExperimentFrame";
import { capitalized, formatNumber } from "../../ui/format";
import { Num } from "../../ui/Num";
import { useEditor } from "../statistics/editor";

/** The bars span this many powers of ten on each side. */
const DECADES = 4;
const reach = (tipping: Tipping | null) => (tipping ? Math.min(1, Math.log10(tipping.factor) / DECADES) : 1);

export function SensitivityDialog() {
  const editor = useEditor();
  const experiment = useExperiment("sensitivity", {}, { showsPartial: true });

  function end({ knob }: Margin, tipping: Tipping | null, sign: string) {
    if (!tipping) return <span class="muted">holds</span>;
    const open = () => {
      editor.set({ parameter: knob.parameter, value: tipping.value });
    };
    return (
      <Button class="link" title={`Try it: the plan becomes ${tipping.tree}`} onClick={open}>
        {formatNumber(tipping.value)}{" "}
        <span class="muted">{knob.log && `${sign}${formatNumber(tipping.factor)}`}</span>
      </Button>
    );
  }

  return (
    <ExperimentFrame title="Sensitivity" experiment={experiment}>
      <p class="muted">
        How far each statistic can move, alone, before the join order changes. The most fragile comes first;
        click a limit to cross it.
      </p>
      <table class="margins">
        <thead>
          <tr>
            <th>statistic</th>
            <th class="right">now</th>
            <th class="right">flips below</th>
            <th class="margin-scale">
              <div>
                <span>÷10,000</span> the plan holds <span>×10,000</span>
              </div>
            </th>
            <th>flips above</th>
          </tr>
        </thead>
        <tbody>
          {experiment.report?.margins.map((margin) => (
            <tr key={margin.knob.parameter}>
              <td>{capitalized(margin.knob.label)}</td>
              <td class="right">
                <Num value={margin.knob.value} />
              </td>
              <td class="right">{end(margin, margin.below, "÷")}</td>
              <td class="margin-scale">
                <div class="margin">
                  <i
                    style={{
                      left: `${50 - 50 * reach(margin.below)}%`,
                      right: `${50 - 50 * reach(margin.above)}%`,
                    }}
                  />
                </div>
              </td>
              <td>{end(margin, margin.above, "×")}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </ExperimentFrame>
  );
}
