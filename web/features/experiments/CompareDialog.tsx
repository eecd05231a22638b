import { signal } from "@preact/signals";
import { useMemo, useState } from "preact/hooks";
import { type Decorate, PlanTree } from "../../draw/PlanTree";
import { readText } from "../../engine/text";
import type { Compared, Parting, Scenario } from "../../generated";
import { useExperiment } from "../../state/experiment";
import { useEngine, useSession } from "../../state/hooks";
import { Caption } from "../../ui/Caption";
import { Button, Select } from "../../ui/controls";
import { ExperimentFrame } from "../../ui/ExperimentFrame";
import { Num } from "../../ui/Num";

/** Scenarios that the user has set aside, to compare with later. */
class Pinned {
  readonly scenarios = signal<{ name: string; scenario: Scenario }[]>([]);
}

interface SideProps {
  title: string;
  side: Compared;
  parting: Parting | undefined;
  onShow: (step: number | undefined) => void;
}

function Side({ title, side, parting, onShow }: SideProps) {
  const decorate = useMemo(
    (): Decorate =>
      ({ id }) =>
        side.different.includes(id) ? { role: "changed" } : undefined,
    [side],
  );
  return (
    <section class="stack side-by-side">
      <div class="row">
        <h3 class="grow">
          {title}{" "}
          {side.cost !== null && (
            <span class="note">
              cost <Num value={side.cost} />
            </span>
          )}
        </h3>
        <Button class="small" onClick={() => onShow(parting?.step)}>
          {parting ? "Go to this step" : "Open"}
        </Button>
      </div>
      {parting && (
        <p class="well">
          <Caption parts={parting.parts} />
        </p>
      )}
      <PlanTree label={`Plan: ${title}`} root={side.plan} decorate={decorate} isOther />
    </section>
  );
}

export function CompareDialog() {
  const session = useSession();
  const baseline = session.baseline.value;
  const pinned = session.service(Pinned).scenarios;
  const own = session.planned.value?.scenario ?? session.scenario.value;
  const profiles = useEngine("profiles").value;
  const others = useMemo(() => {
    const { statistics, truth, cardinalities } = baseline;
    const unedited = { ...own, statistics, truth, cardinalities };
    const beliefs = (of: Scenario) => JSON.stringify([of.statistics, of.cardinalities]);
    const found = pinned.value.toReversed();
    if (beliefs(unedited) !== beliefs(own)) found.push({ name: "Without my edits", scenario: unedited });
    for (const { name, title } of profiles ?? []) {
      if (name !== (own.profile ?? "default"))
        found.push({ name: `Profile ${title}`, scenario: { ...own, profile: name } });
    }
    return found;
  }, [own, baseline, profiles, pinned.value]);
  const [picked, setPicked] = useState<string>();
  const other = others.find(({ name }) => name === picked) ?? others[0];
  const experiment = useExperiment("compare", other && { with: other.scenario }, { inputs: [own, other] });
  const value = experiment.report;

  function pin(name: string, scenario: Scenario) {
    pinned.value = [...pinned.value.filter((each) => each.name !== name), { name, scenario }];
    setPicked(name);
  }
  function pinOwn() {
    pin(`Pinned ${pinned.value.length + 1}: ${own.title ?? "scenario"}`, own);
    session.notify("Pinned. Change anything, then compare again.");
  }
  async function load(file: File | undefined) {
    if (file) pin(file.name, await session.engine.readScenario(await readText(file, file.name)));
  }
  const show = (scenario: Scenario) => (step: number | undefined) => {
    session.open({ scenario, position: step });
  };

  return (
    <ExperimentFrame title="Compare" experiment={experiment}>
      <div class="row">
        <label>
          <span class="muted">This scenario against</span>
          <Select value={other?.name ?? ""} options={others.map(({ name }) => name)} onChange={setPicked} />
        </label>
        <Button onClick={pinOwn}>Pin this one for later</Button>
        <label class="note">
          or a file
          <input
            type="file"
            class="small"
            accept=".json"
            onChange={(event) => load(event.currentTarget.files?.[0]).catch(session.report)}
          />
        </label>
      </div>
      {value && other && (
        <>
          <p>
            {value.parting ? (
              <>
                They first part at <b>step {value.parting[0].step}</b>.
              </>
            ) : (
              "They make the same decisions."
            )}{" "}
            {value.sides.some(({ different }) => different.length > 0) ? (
              <span class="chip role-changed">Operators that the other plan lacks are marked.</span>
            ) : (
              "The plans are the same."
            )}
          </p>
          {value.settings.length > 0 && (
            <p class="note">
              {value.settings.map(([key, [first, second]]) => `${key}: ${first} → ${second}`).join(" · ")}
            </p>
          )}
          <div class="columns grow">
            <Side
              title="This scenario"
              side={value.sides[0]}
              parting={value.parting?.[0]}
              onShow={show(own)}
            />
            <Side
              title={other.name}
              side={value.sides[1]}
              parting={value.parting?.[1]}
              onShow={show(other.scenario)}
            />
          </div>
        </>
      )}
    </ExperimentFrame>
  );
}
