// The open scenario's plan beside another's, and the first decision at which they part.

import { useMemo, useRef, useState } from "preact/hooks";
import * as v from "valibot";
import { toTreeNode } from "../../../draw/PlanTree";
import { Tree } from "../../../draw/Tree";
import { describeFailure } from "../../../engine/protocol";
import { readScenario, readText } from "../../../engine/text";
import type { Compared, Comparison, Parting, Scenario } from "../../../generated";
import { useExperiment } from "../../../state/experiment";
import { field } from "../../../state/field";
import { useField, useSession } from "../../../state/hooks";
import type { Moment } from "../../../state/moment";
import { Caption } from "../../../ui/Caption";
import { Button, Select } from "../../../ui/controls";
import { ExperimentFrame } from "../../../ui/ExperimentFrame";
import { FileButton } from "../../../ui/FileButton";
import { formatApart, formatNumber, plural } from "../../../ui/format";
import { Table } from "../../../ui/Table";
import { NotModelled } from "../../explain/NotModelled";
import { PINNED, pinnedId, RIVAL, type Rival, useRivals } from "./rivals";

export function CompareView() {
  const session = useSession();
  const own = session.planned.value?.scenario ?? session.scenario.value;
  const rivals = useRivals(own);
  const [picked] = useField(RIVAL);
  const rival = rivals.find(({ id }) => id === picked) ?? rivals[0];
  const request = useMemo(() => rival && { with: rival.scenario }, [rival]);
  const experiment = useExperiment("compare", request);
  const { report, isOld } = experiment;
  // An old report is of the rival that was chosen then.
  const reported = useRef("");
  if (!isOld) reported.current = rival?.name ?? "";

  function show(side: number, step: number | undefined) {
    const place: Partial<Moment> = {
      place: "explore",
      position: step ?? { stage: "search" },
      views: undefined,
    };
    if (side === 0) session.update(place);
    else if (rival) session.open({ ...place, scenario: rival.scenario });
  }
  // This scenario has a plan, so the fault is the other's.
  const error =
    experiment.error && `“${rival?.name}” cannot be planned. ${describeFailure(experiment.error)}`;
  const costs = formatApart(...(report?.sides.map(({ cost }) => cost ?? 0) ?? []));
  return (
    <ExperimentFrame
      title="Compare"
      experiment={{ ...experiment, error }}
      sentence={
        report ? (
          <Verdict comparison={report} rival={reported.current} />
        ) : (
          "What would another optimizer, or other beliefs, choose?"
        )
      }
      controls={<RivalPicker {...{ own, rivals, rival }} />}
    >
      {report && (
        <>
          <div class="compare-sides">
            {report.sides.map((side, index) => (
              <Side
                key={index}
                title={index === 0 ? "This scenario" : reported.current}
                cost={side.cost === null ? undefined : costs[index]}
                side={side}
                parting={report.parting?.[index]}
                onShow={isOld ? undefined : (step) => show(index, step)}
              />
            ))}
          </div>
          <Settings settings={report.settings} rival={reported.current} />
        </>
      )}
    </ExperimentFrame>
  );
}

function Verdict({ comparison: { sides, parting }, rival }: { comparison: Comparison; rival: string }) {
  const isSame = sides.every(({ different }) => different.length === 0);
  const step = parting && <b>step {parting[0].step}</b>;
  const other = <b>“{rival}”</b>;
  if (isSame && !step) return <>{other} gives the same plan, and makes every decision alike.</>;
  if (isSame)
    return (
      <>
        {other} gives the same plan, although it decides differently from {step} on.
      </>
    );
  return (
    <>
      {other} gives another plan, with <span class="chip role-changed">other operators</span>.{" "}
      {step && <>They first differ at {step}.</>}
    </>
  );
}

function RivalPicker({ own, rivals, rival }: { own: Scenario; rivals: Rival[]; rival: Rival | undefined }) {
  const session = useSession();
  const [pinned, setPinned] = useField(PINNED);
  const [refusal, setRefusal] = useState<string>();
  const others = pinned.filter(({ name }) => pinnedId(name) !== rival?.id);

  function choose(id: string) {
    setRefusal(undefined);
    session.put(RIVAL, id);
  }
  function pin(name: string, scenario: Scenario) {
    session.change(() => {
      setPinned([{ name, scenario }, ...session.get(PINNED).filter((each) => each.name !== name)]);
      choose(pinnedId(name));
    });
  }
  function pinOwn() {
    let number = 1;
    while (pinned.some(({ name }) => name.startsWith(`Pinned ${number}:`))) number++;
    pin(`Pinned ${number}: ${own.title ?? "scenario"}`, own);
    session.notify("Pinned. Change anything, and the two are compared here.");
  }
  async function load(file: File) {
    try {
      pin(file.name, await readScenario(await readText(file, file.name)));
    } catch (error) {
      const help = "Choose a .json file from Share › Save the scenario.";
      setRefusal(
        `${file.name} is not a scenario. ${help} Reading it stopped at this: ${describeFailure(error)}`,
      );
    }
  }
  return (
    <>
      <div class="row">
        <span class="muted">This scenario against</span>
        <Select
          label="The other scenario"
          value={rival?.id ?? ""}
          options={rivals.map(({ id, name }) => [id, name] as const)}
          onChange={choose}
        />
        {others.length < pinned.length && <Button onClick={() => setPinned(others)}>Forget it</Button>}
        <Button onClick={pinOwn}>Pin this one for later</Button>
        <FileButton label="Compare with a file" accept=".json" onFiles={load} />
      </div>
      {refusal && (
        <p class="problem" role="alert">
          {refusal}{" "}
          <Button class="small" onClick={() => setRefusal(undefined)}>
            Dismiss
          </Button>
        </p>
      )}
    </>
  );
}

interface SideProps {
  title: string;
  cost: string | undefined;
  side: Compared;
  parting: Parting | undefined;
  onShow: ((step: number | undefined) => void) | undefined;
}

function Side({ title, cost, side, parting, onShow }: SideProps) {
  const root = useMemo(
    () =>
      toTreeNode(side.plan, ({ id }, { link }) => ({
        role: side.different.includes(id) ? "changed" : undefined,
        // Two plans' operators are numbered apart, and only their tables are in common.
        link: { relations: link?.relations ?? [] },
      })),
    [side],
  );
  return (
    <section class="compare-side" aria-label={title}>
      <div class="row">
        <h3>{title}</h3>
        <span class="muted grow">{cost && `${side.notModelled ? "costs" : "joins cost"} ${cost}`}</span>
        <Button class="small no-export" disabled={!onShow} onClick={() => onShow?.(parting?.step)}>
          {parting ? `Go to step ${formatNumber(parting.step)}` : "Step through it"}
        </Button>
      </div>
      <NotModelled gaps={side.notModelled} />
      <p>{parting && <Caption parts={parting.parts} />}</p>
      <div class="stack compare-plan">
        <Tree label={`Plan: ${title}`} root={root} maxScale={1.1} />
      </div>
    </section>
  );
}

const OPEN = field("compare.settings", v.boolean(), false);

function Settings({ settings, rival }: { settings: Comparison["settings"]; rival: string }) {
  const [isOpen, setOpen] = useField(OPEN);
  if (settings.length === 0) return null;
  return (
    <div class="stack">
      <div>
        <Button class="link" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          {isOpen ? "Hide" : "Show"} the{" "}
          {plural(settings.length, "setting that differs", "settings that differ")}
        </Button>
      </div>
      {isOpen && (
        <Table
          class="compare-settings"
          label="Settings that differ"
          columns={["setting", "This scenario", rival]}
        >
          {settings.map(([key, [ours, theirs]]) => (
            <tr key={key}>
              <td class="mono">{key}</td>
              <td>{ours}</td>
              <td>{theirs}</td>
            </tr>
          ))}
        </Table>
      )}
    </div>
  );
}
