import { useMemo } from "preact/hooks";
import { Tree, type TreeNode } from "../../../draw/Tree";
import type { Judged, JudgedSet, Regret } from "../../../generated";
import { useExperiment } from "../../../state/experiment";
import { useRun, useSession } from "../../../state/hooks";
import { costsAsPostgres } from "../../../state/settings";
import { Button } from "../../../ui/controls";
import { ExperimentFrame } from "../../../ui/ExperimentFrame";
import { formatNumber, formatRowCount, formatRows } from "../../../ui/format";
import { Num } from "../../../ui/Num";
import { useEditor } from "../../statistics/editor";
import { Counting, MovedControls, MovedNumber, NoJoins } from "./controls";
import { FlipSlider } from "./FlipSlider";
import { useCounts, useMoved } from "./moved";
import { useHasJoins } from "./numbers";

const TITLE = "Belief against truth";
/** An estimate that is wrong by this many times is marked, unless an input's error accounts for it. */
const BAD_ERROR = 10;

function toTreeNode({ relations, method, believed, truth, error, inputs }: JudgedSet): TreeNode {
  const [alias = "", second] = relations;
  const inherited = inputs.reduce((product, input) => product * input.error, 1);
  return {
    id: relations.join(),
    title: second ? `⋈ ${method ?? ""}`.trim() : alias,
    details: method && !second ? [method] : undefined,
    note: error > 1.005 ? `believed ${formatRowCount(believed)}` : undefined,
    rows: truth,
    role: error / inherited >= BAD_ERROR ? "bad" : null,
    link: { relations },
    children: inputs.map(toTreeNode),
  };
}

export function RegretView() {
  const moved = useMoved();
  const { knob, range } = moved;
  const hasJoins = useHasJoins();
  const [isData, restsOnData] = [useRun("truthIsData").value, useRun("truthRestsOnData").value];
  const isCounted = useCounts(hasJoins && (isData || restsOnData));
  const experiment = useExperiment("regret", hasJoins && isCounted ? {} : undefined);
  const { report } = experiment;
  if (!hasJoins) return <NoJoins title={TITLE} />;

  const controls = knob && range && (
    <>
      <MovedControls moved={moved} />
      <div class="regret-lever">
        <MovedNumber moved={moved} />
        <FlipSlider {...{ moved, knob, range }} />
      </div>
    </>
  );
  const source = isData || restsOnData ? "counted in the data" : "worked out from a second set of statistics";
  return (
    <ExperimentFrame
      title={TITLE}
      experiment={experiment}
      sentence={
        report ? <Verdict result={report} /> : "What does the chosen plan really cost, beside the best one?"
      }
      controls={controls}
    >
      {!isCounted && <Counting />}
      {report && (
        <>
          {report.remark && <EarlyGrouping remark={report.remark} />}
          <Correction result={report} />
          <div class="judged-plans">
            <Side title="Chosen" judged={report.chosen} />
            {report.regret > 1 && <Side title="Best" judged={report.best} />}
          </div>
          <p class="note">
            Rows are the true ones, {source}. Red marks where an estimate goes {BAD_ERROR} times wrong.{" "}
            {report.unmeasured.length > 0 &&
              `Estimated, since they were not counted: ${report.unmeasured.map((set) => set.join(" ⋈ ")).join("; ")}.`}
          </p>
        </>
      )}
    </ExperimentFrame>
  );
}

/** The plan beside this view is then not the one that is judged, and the reader must know that first. */
function EarlyGrouping({ remark }: { remark: string }) {
  const session = useSession();
  return (
    <p class="note">
      {remark}{" "}
      <Button class="link no-export" onClick={() => session.set("passes.eagerAggregation", false)}>
        Plan without early grouping.
      </Button>
    </p>
  );
}

function Verdict({ result: { regret, estimation, search, remark } }: { result: Regret }) {
  const chosen = remark ? "The chosen join order" : "The chosen plan";
  if (regret <= 1)
    return (
      <>
        {chosen} is <b class="chip role-kept">the best</b> under the truth.
      </>
    );
  const [byEstimates, bySearch] = [formatNumber(estimation), formatNumber(search)];
  const blame = () => {
    if (bySearch === "1") return "Wrong estimates are to blame, and not the search.";
    if (byEstimates === "1")
      return "The search is to blame: on the same estimates, an exact one finds the best.";
    return `That is ${byEstimates}× from wrong estimates, times ${bySearch}× from the search.`;
  };
  return (
    <>
      {chosen} really costs <b class="chip role-bad">{formatNumber(regret)}×</b> the best. {blame()}
    </>
  );
}

function Correction({ result: { correction } }: { result: Regret }) {
  const editor = useEditor();
  if (!correction) return null;
  const { parameter, label, believed, truth, regret } = correction;
  return (
    <p class="row">
      <span>
        Correcting the <b>{label}</b> from {formatRows(believed)} to {formatRows(truth)} would{" "}
        {formatNumber(regret) === "1" ? "mend it" : `leave ${formatNumber(regret)}×`}.
      </span>
      <Button class="small no-export" onClick={() => editor.set({ parameter, value: truth })}>
        Tell the optimizer
      </Button>
    </p>
  );
}

function Side({ title, judged }: { title: string; judged: Judged }) {
  const root = useMemo(() => toTreeNode(judged.root), [judged]);
  const subject = costsAsPostgres(useSession()) ? "really costs" : "joins really cost";
  return (
    <section class="stack">
      <h3>
        {title}{" "}
        <span class="note">
          {subject} <Num value={judged.trueCost} />, believed <Num value={judged.believedCost} />
        </span>
      </h3>
      <Tree label={`${title}, with true rows`} root={root} />
    </section>
  );
}
