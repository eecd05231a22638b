import type { ComponentChildren } from "preact";
import type { Experiment } from "../state/experiment";
import { Card } from "./Card";
import { Button } from "./controls";
import { download, downloadJson } from "./download";
import { Icon } from "./Icon";
import { Problem } from "./Problem";
import { PhaseBar } from "./Progress";

interface ExperimentFrameProps {
  title: string;
  experiment: Experiment;
  hint?: ComponentChildren;
  children?: ComponentChildren;
}

/** An experiment's card. It shows progress and errors, and offers to cancel and to save. */
export function ExperimentFrame({ title, experiment, hint, children }: ExperimentFrameProps) {
  const { progress, cancel, isCancelled, restart, error } = experiment;
  const bar = progress && cancel && (
    <div class="experiment-progress">
      <PhaseBar progress={progress} onCancel={cancel} />
    </div>
  );
  const body = (
    <>
      <Problem error={error} />
      {experiment.lacksPlan && <p class="note">There is no plan to experiment on. Write a query first.</p>}
      {isCancelled && (
        <p class="row">
          {experiment.report ? "Cancelled, so these findings are incomplete." : "Cancelled."}
          <Button class="small" onClick={restart}>
            Start again
          </Button>
        </p>
      )}
      {children}
    </>
  );
  return (
    <Card title={title} hint={hint} actions={<Save {...experiment} />} class="experiment-card">
      {bar}
      {body}
    </Card>
  );
}

function Save({ name, report, csv }: Experiment) {
  const savers = {
    CSV: () => download(`${name}.csv`, csv ?? "", "text/csv"),
    JSON: () => downloadJson(name, report),
  };
  return (
    <>
      {Object.entries(savers).map(([format, save]) => (
        <Button key={format} class="small" disabled={!csv} aria-label={`Save ${format}`} onClick={save}>
          <Icon name="download" size={13} /> {format}
        </Button>
      ))}
    </>
  );
}
