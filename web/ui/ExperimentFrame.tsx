import type { ComponentChildren } from "preact";
import type { Experiment } from "../state/experiment";
import { Card } from "./Card";
import { Button } from "./controls";
import { Dialog } from "./Dialog";
import { download, downloadJson } from "./download";
import { Icon } from "./Icon";
import { Problem } from "./Problem";
import { PhaseBar } from "./Progress";

/** The props of a component that is a dialog when it is opened as a tool, and a card as a view. */
export interface FrameProps {
  onClose?: (() => void) | undefined;
  children?: ComponentChildren;
}

interface ExperimentFrameProps extends FrameProps {
  title: string;
  experiment: Experiment;
  size?: "broad" | "wide";
  /** For a card's header. */
  hint?: ComponentChildren;
}

/** An experiment's dialog or card. It shows progress and errors, and offers to cancel and, in a dialog, to save. */
export function ExperimentFrame({ title, experiment, size, hint, onClose, children }: ExperimentFrameProps) {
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
  if (!onClose) {
    return (
      <Card title={title} hint={hint} class="experiment-card">
        {bar}
        {body}
      </Card>
    );
  }
  const actions = (
    <>
      {bar}
      <Save {...experiment} />
    </>
  );
  return (
    <Dialog title={title} size={size ?? "wide"} onClose={onClose} actions={actions}>
      {body}
    </Dialog>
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
