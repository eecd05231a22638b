import { useMemo } from "preact/hooks";
import { type Decorate, PlanTree } from "../../draw/PlanTree";
import { Card } from "../../ui/Card";
import { classes, formatRowCount } from "../../ui/format";
import { actualText, causesOf, errorOf, operatorsById } from "./report";
import { useRunner } from "./runner";
import { Status, UnfilledNote } from "./Status";

/** The plan that ran, with the actual rows beside every estimate. */
export function ActualTree() {
  const runner = useRunner();
  const report = runner.result.value?.report;
  const decorate = useMemo((): Decorate => {
    const [operators, causes] = [operatorsById(report), causesOf(report)];
    return ({ id }) => {
      const operator = operators.get(id);
      if (!operator) return undefined;
      const rows = operator.actual?.rows ?? 0;
      const edgeLabel = `${formatRowCount(operator.estimate)} → ${actualText(operator)}`;
      if (!causes.includes(id)) return { rows, edgeLabel };
      return {
        rows,
        edgeLabel,
        role: "bad",
        note: errorOf(operator),
        isSubject: id === report?.firstMisestimate,
      };
    };
  }, [report]);
  return (
    <Card title="Actual rows" hint="expected → actual rows" class="run-card">
      <Status runner={runner} />
      <UnfilledNote />
      <div class={classes("run-results", runner.progress.value && "stale")}>
        <PlanTree label="Plan tree with actual rows" root={report?.plan} decorate={decorate} />
      </div>
    </Card>
  );
}
