// The queries of a workload: a folder's, a dataset's, or the open one alone.

import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import * as v from "valibot";
import type { NamedQuery, Scenario } from "../../../generated";
import { field } from "../../../state/field";
import { useEngine, useField, useRun, useSession } from "../../../state/hooks";
import { Select } from "../../../ui/controls";
import { DATASET_TITLES, exampleTitles } from "../../execution/example-titles";
import { workloadFolder } from "../../import/folder";

const KINDS = ["folder", "dataset", "query"] as const;
const KIND = field("workload.queries", v.optional(v.picklist(KINDS)), undefined, { lasting: true });

export interface Source {
  kind: (typeof KINDS)[number];
  name: string;
  scenario: Scenario;
  /** Without them, the scenario's own. */
  queries?: NamedQuery[];
  /** It has no rows, counts or stated truth to be judged against. */
  isUncounted?: boolean;
  /** The title of one of them, opened on its own. */
  titleOf?: (name: string) => string;
}

/** Without what is about one query alone, so that opening or editing a query leaves a workload's results current. */
function shared({ title: _, cardinalities: __, query = "", settings = {}, ...rest }: Scenario): Scenario {
  const { "search.tree": ___, ...others } = settings;
  // Statements before the query, such as CREATE INDEX, change the database for all.
  return { ...rest, settings: others, query: /;\s*\S/.test(query) ? query : "SELECT 1" };
}

export function useSource(): { source: Source | undefined; sources: Source[] } {
  const session = useSession();
  const [kind] = useField(KIND);
  const open = session.planned.value?.scenario ?? session.scenario.value;
  const { dataset = "" } = open;
  const builtIn = useEngine(dataset in DATASET_TITLES && "datasetQueries", dataset, undefined);
  const examples = useMemo(
    () => builtIn.value?.map((query) => ({ ...exampleTitles(dataset, query), sql: query.sql })),
    [builtIn.value],
  );
  const queries = useMemo(() => examples?.map(({ short, sql }) => ({ name: short, sql })), [examples]);
  const isUncounted = useRun("truthIsData").value === false && !open.truth;
  const folder = workloadFolder.value;

  const sources: Source[] = [];
  const isOpen = folder?.scenario.dataset === open.dataset && folder?.scenario.schema === open.schema;
  if (folder) {
    const { name, queries, scenario: own } = folder;
    const scenario = shared(isOpen ? open : { ...own, profile: open.profile, settings: open.settings });
    sources.push({
      kind: "folder",
      name: `The folder ${name}`,
      queries,
      scenario,
      isUncounted: isOpen && isUncounted && !queries.some(({ counts }) => counts?.length),
      titleOf: (query) => `${name} ${query}`,
    });
  }
  if (queries) {
    const titleOf = (name: string) => examples?.find(({ short }) => short === name)?.full ?? name;
    const name = `The examples of ${DATASET_TITLES[dataset]}`;
    sources.push({ kind: "dataset", name, queries, scenario: shared(open), titleOf });
  }
  sources.push({ kind: "query", name: "The open query", scenario: open, isUncounted });
  // The browser keeps a folder, which may be of a database from long ago.
  const usual = sources.find((each) => isOpen || each.kind !== "folder");
  // Until the dataset's queries have come, those of the last dataset must not be run on it.
  const source = builtIn.pending ? undefined : (sources.find((each) => each.kind === kind) ?? usual);
  return { source, sources };
}

export function SourcePicker({
  source,
  sources,
  children,
}: ReturnType<typeof useSource> & { children: ComponentChildren }) {
  const [, setKind] = useField(KIND);
  return (
    <div class="row">
      <Select
        label="Queries"
        value={source?.kind ?? ""}
        options={sources.map(({ kind, name }) => [kind, name] as const)}
        onChange={(kind) => setKind(kind as Source["kind"])}
      />
      {children}
      <span class="note">For queries of your own, drop a folder of .sql files on the page.</span>
    </div>
  );
}
