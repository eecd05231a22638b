// Many queries: planned under each estimator and algorithm, or run under two configurations.

import { useMemo, useState } from "preact/hooks";
import type { Configuration, NamedQuery, Scenario } from "../../generated";
import { useExperiment } from "../../state/experiment";
import { useEngine, useSession } from "../../state/hooks";
import { Button, Select } from "../../ui/controls";
import { ExperimentFrame } from "../../ui/ExperimentFrame";
import { plural } from "../../ui/format";
import { Tabs } from "../../ui/Tabs";
import { workloadFolder } from "../import/opener";
import { Choices, Estimates } from "./WorkloadEstimates";
import { Configurations, Work } from "./WorkloadWork";

const QUESTIONS = [
  { value: "estimates", label: "Estimators and algorithms" },
  { value: "work", label: "Two configurations" },
] as const;
type Question = (typeof QUESTIONS)[number]["value"];

interface Source {
  name: string;
  scenario: Scenario;
  /** Without them, the scenario's own. */
  queries?: NamedQuery[];
}

/** The folder that was opened last, the dataset's own queries, and the open query. */
function useSources(): Source[] {
  const session = useSession();
  const open = session.planned.value?.scenario ?? session.scenario.value;
  const builtIn = useEngine(!!open.dataset && "datasetQueries", open.dataset ?? "", undefined);
  const folder = workloadFolder.value;
  return useMemo(() => {
    const sources: Source[] = [];
    // Stated cardinalities name one query's relations.
    const shared = { ...open, cardinalities: undefined };
    if (folder) {
      const { name, queries, scenario: own } = folder;
      const isOpen = own.dataset === open.dataset && own.schema === open.schema;
      const apart = { ...own, profile: open.profile, settings: open.settings, query: "SELECT 1" };
      sources.push({ name, queries, scenario: isOpen ? shared : apart });
    }
    if (builtIn.value)
      sources.push({ name: `The queries of ${open.dataset}`, queries: builtIn.value, scenario: shared });
    if (!builtIn.pending) sources.push({ name: "The open query", scenario: open });
    return sources;
  }, [open, folder, builtIn.value, builtIn.pending]);
}

export const WorkloadDialog = () => <Workload first="estimates" />;

function Workload({ first }: { first: Question }) {
  const session = useSession();
  const sources = useSources();
  const [picked, setPicked] = useState("");
  const source = sources.find(({ name }) => name === picked) ?? sources[0];
  const [question, setQuestion] = useState(first);
  const [estimators, setEstimators] = useState(["combined", "postgres", "duckdb", "textbook"]);
  const [algorithms, setAlgorithms] = useState(["dphyp", "left-deep", "greedy"]);
  const [configurations, setConfigurations] = useState<Configuration[]>([
    { name: "before", settings: { "transfer.mode": "off" } },
    { name: "after", settings: { "transfer.mode": "largest-root" } },
  ]);
  // Running takes long, so it waits for the button.
  const [ordered, setOrdered] = useState<{ configurations: Configuration[]; repeats: number }>();

  const asked = question === "estimates" ? { estimators, algorithms } : ordered;
  const experiment = useExperiment("workload", source && asked && { queries: source.queries, ...asked }, {
    scenario: source?.scenario,
    readsRows: true,
    showsPartial: true,
    inputs: question === "estimates" ? [source, estimators, algorithms] : [ordered],
  });
  const { report } = experiment;

  function choose(name: string, next: Question) {
    setPicked(name);
    setQuestion(next);
    setOrdered(undefined);
  }

  function open(title: string, estimator: string, algorithm: string) {
    if (!source) return;
    const scenario = { ...source.scenario };
    scenario.settings = { ...scenario.settings, "estimate.model": estimator, "search.algorithm": algorithm };
    const query = source.queries?.find(({ name }) => name === title);
    session.open({ scenario: query ? { ...scenario, title, query: query.sql } : scenario });
  }

  return (
    <ExperimentFrame title="Workload" experiment={experiment}>
      <div class="row">
        <Select
          label="Queries"
          value={source?.name ?? ""}
          options={sources.map(({ name }) => name)}
          onChange={(name) => choose(name, question)}
        />
        <Tabs
          label="Compare"
          options={QUESTIONS}
          value={question}
          onChange={(next) => choose(picked, next)}
        />
        <span class="note">For queries of your own, drop a folder of .sql files on the page.</span>
      </div>
      {question === "estimates" ? (
        <>
          <Choices label="Estimators" setting="estimate.model" chosen={estimators} onChange={setEstimators} />
          <Choices
            label="Algorithms"
            setting="search.algorithm"
            chosen={algorithms}
            onChange={setAlgorithms}
          />
          {report && "estimators" in report && <Estimates workload={report} onOpen={open} />}
        </>
      ) : (
        <>
          <Configurations configurations={configurations} onChange={setConfigurations} />
          <div class="row">
            <Button
              class="primary"
              disabled={!source}
              onClick={() => setOrdered({ configurations, repeats: 2 })}
            >
              Run {plural(source?.queries?.length ?? 1, "query", "queries")}
            </Button>
          </div>
          {report && "means" in report && <Work report={report} />}
        </>
      )}
    </ExperimentFrame>
  );
}

/** Links name the second question `measure`. */
export const MeasureDialog = () => <Workload first="work" />;
