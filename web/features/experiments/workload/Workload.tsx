// Many queries, planned under each estimator and algorithm, and judged against the truth.

import * as v from "valibot";
import type { EstimatorRecord, Scenario, Workload } from "../../../generated";
import { useExperiment } from "../../../state/experiment";
import { type Field, field } from "../../../state/field";
import { useField, useSession } from "../../../state/hooks";
import { ResolvedSettings } from "../../../state/settings";
import { Button } from "../../../ui/controls";
import { ExperimentFrame } from "../../../ui/ExperimentFrame";
import { formatNumber, plural } from "../../../ui/format";
import { Term } from "../../../ui/Term";
import { NO_JOIN, useJoinBlock } from "../join-order/block";
import { BoxPlots } from "./BoxPlots";
import { ByEstimator, ByQuery } from "./Regrets";
import { SourcePicker, useSource } from "./source";

const NAMES = v.pipe(v.array(v.string()), v.nonEmpty());
const lasting = { lasting: true };
const ESTIMATORS = field(
  "workload.estimators",
  NAMES,
  ["combined", "postgres", "duckdb", "textbook"],
  lasting,
);
const ALGORITHMS = field("workload.algorithms", NAMES, ["dphyp", "left-deep", "greedy"], lasting);
const SHOWS_CHOICES = field("workload.choices", v.boolean(), false, lasting);

const QUESTION = "Over many queries, how wrong are the estimates, and what does that cost?";

/** The workload tries each of these itself, so opening one of its plans leaves its results current. */
function withoutPairing({ settings = {}, ...rest }: Scenario): Scenario {
  const { "estimate.model": _, "search.algorithm": __, ...others } = settings;
  return { ...rest, settings: others };
}

export function WorkloadView() {
  const session = useSession();
  const { source, sources } = useSource();
  const [estimators, algorithms] = [session.get(ESTIMATORS), session.get(ALGORITHMS)];
  const [showsChoices, setShowsChoices] = useField(SHOWS_CHOICES);
  const { joinsNothing } = useJoinBlock();
  const hasNoOrder = joinsNothing && source?.kind === "query";
  const question = hasNoOrder ? NO_JOIN : QUESTION;
  const scenario = source && withoutPairing(source.scenario);
  const experiment = useExperiment(
    "workload",
    source && !hasNoOrder ? { queries: source.queries, estimators, algorithms } : undefined,
    {
      scenario,
      readsRows: true,
      showsPartial: true,
      // A folder's queries may bring megabytes of counts, so they are compared by identity.
      inputs: [JSON.stringify([scenario, estimators, algorithms]), source?.queries],
    },
  );
  const workload = experiment.report && "estimators" in experiment.report ? experiment.report : undefined;
  const isJudged = workload && workload.queries.length > 0;

  function open(name: string, estimator: string, algorithm: string) {
    const pairing = { "estimate.model": estimator, "search.algorithm": algorithm };
    const query = source?.queries?.find((each) => each.name === name);
    if (!source || !query)
      return session.edit((draft) => Object.assign(draft, { settings: { ...draft.settings, ...pairing } }));
    const settings = { ...source.scenario.settings, ...pairing };
    const { place, tabs, views } = session.moment;
    const opened = { ...source.scenario, title: source.titleOf?.(name), query: query.sql, settings };
    session.open({ scenario: opened, place, tabs, views });
  }

  const controls = (
    <>
      <SourcePicker {...{ source, sources }}>
        <Button aria-expanded={showsChoices} onClick={() => setShowsChoices(!showsChoices)}>
          {plural(estimators.length, "estimator")}, {plural(algorithms.length, "algorithm")}
        </Button>
      </SourcePicker>
      {showsChoices && (
        <>
          <Choices label="Estimators" setting="estimate.model" field={ESTIMATORS} />
          <Choices label="Algorithms" setting="search.algorithm" field={ALGORITHMS} />
        </>
      )}
    </>
  );
  return (
    <ExperimentFrame
      title="Workload"
      experiment={experiment}
      sentence={isJudged ? <Verdict workload={workload} /> : question}
      controls={controls}
    >
      {isJudged && (
        <>
          {source?.isUncounted && (
            <p class="note">
              <span class="chip role-complement">No rows were counted.</span> The profile's own estimates
              stand in for the truth, so this shows how far the others are from them, not which is right.
            </p>
          )}
          <BoxPlots estimators={workload.estimators} />
          <p class="note">
            Below the dashed line, too few rows were expected. Each box holds half of the estimates, and its
            whiskers nine in ten.
          </p>
          <ByEstimator workload={workload} />
          <ByQuery workload={workload} onOpen={experiment.isOld ? undefined : open} />
        </>
      )}
      {workload?.failures && workload.failures.length > 0 && (
        <div class="workload-failures">
          <h3>{plural(workload.failures.length, "query", "queries")} could not be judged</h3>
          {workload.failures.map((failure) => (
            <p key={failure}>{failure}</p>
          ))}
        </div>
      )}
    </ExperimentFrame>
  );
}

/** The best estimator and the worst, each with the algorithm that suits it best. */
function Verdict({ workload: { estimators, queries } }: { workload: Workload }) {
  const regretOf = ({ regret }: EstimatorRecord) => Math.min(...regret.map(({ mean }) => mean));
  const ranked = estimators.toSorted((a, b) => regretOf(a) - regretOf(b));
  const [best, worst] = [ranked[0], ranked.at(-1)];
  if (!best || !worst) return null;
  const [least, most] = [formatNumber(regretOf(best)), formatNumber(regretOf(worst))];
  const isOne = queries.length === 1;
  const over = isOne ? "For this query," : `Over ${queries.length} queries with joins,`;
  const estimator = <Term name="estimate">estimator</Term>;
  const price = (times: string) => (
    <>
      {isOne ? "a plan that costs" : "plans that cost, on average,"} <b>{times}×</b> as much as the best
    </>
  );
  if (least === most) {
    return (
      <>
        {over} {best === worst ? "this" : "each"} {estimator} leads to{" "}
        {most === "1" ? <b>the best {isOne ? "plan" : "plans"}</b> : price(most)}.
      </>
    );
  }
  return (
    <>
      {over} the <b>{worst.name}</b> {estimator} leads to {price(most)}. With <b>{best.name}</b> it is{" "}
      <b>{least}×</b>.
    </>
  );
}

/** One or more of a setting's values. */
function Choices({ label, setting: key, field }: { label: string; setting: string; field: Field<string[]> }) {
  const [chosen, setChosen] = useField(field);
  const setting = useSession().service(ResolvedSettings).find(key);
  // A link may name one that is unknown here, and that must be there to untick.
  const choices = new Set([...(setting?.type === "choice" ? setting.choices : []), ...chosen]);
  const toggle = (choice: string) =>
    setChosen(chosen.includes(choice) ? chosen.filter((other) => other !== choice) : [...chosen, choice]);
  return (
    <fieldset class="row workload-choices" aria-label={label}>
      <span class="muted">{label}</span>
      {[...choices].map((choice) => (
        <label key={choice}>
          <input
            type="checkbox"
            checked={chosen.includes(choice)}
            disabled={chosen.join() === choice}
            onChange={() => toggle(choice)}
          />
          {choice}
        </label>
      ))}
    </fieldset>
  );
}
