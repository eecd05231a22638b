import type { ComponentChildren } from "preact";
import type { Experiment } from "../state/experiment";
import { useSession } from "../state/hooks";
import { Card } from "./Card";
import { Button } from "./controls";
import { download, downloadJson } from "./download";
import { classes } from "./format";
import { Icon } from "./Icon";
import { Problem } from "./Problem";
import { PhaseBar } from "./Progress";

interface ExperimentFrameProps {
  title: string;
  experiment: Experiment;
  hint?: ComponentChildren;
  /** The answer, or the question until there is one. It comes first, in large type. */
  sentence?: ComponentChildren;
  /** What the user sets. Unlike the sentence and the children, they never look old. */
  controls?: ComponentChildren;
  /** The results. A child with class `grow` takes the spare room. */
  children?: ComponentChildren;
}

/** An experiment's view. It dims results that are old, and its foot has progress, Cancel and the buttons that save. */
export function ExperimentFrame(props: ExperimentFrameProps) {
  const { title, experiment, hint, sentence, controls, children } = props;
  const stale = experiment.isOld && "stale";
  return (
    <div class="experiment">
      <Card title={title} hint={hint}>
        {sentence && <p class={classes("experiment-sentence", stale)}>{sentence}</p>}
        {controls && <div class="experiment-controls no-export">{controls}</div>}
        <Problem error={experiment.error} />
        <div class={classes("experiment-results", stale)}>{children}</div>
      </Card>
      <div class="experiment-foot">
        <Status {...experiment} />
        <Save {...experiment} />
      </div>
    </div>
  );
}

/** Why nothing is being made, if that needs saying. */
function reasonToWait({ report, csv, error, isBlocked, isCancelled, isOld }: Experiment): string | undefined {
  if (isBlocked && report) return "The query cannot be planned as it is now.";
  if (isBlocked) return "There is no plan to experiment on. Write a query first.";
  if (isCancelled) return csv ? "Cancelled, so these findings are incomplete." : "Cancelled.";
  if (error) return "It stopped at an error.";
  if (isOld) return "Something has changed since.";
}

function Status(experiment: Experiment) {
  const session = useSession();
  const { progress, cancel, restart, isBlocked, isOld } = experiment;
  const isWorking = progress && cancel && !isBlocked;
  const reason = !isWorking && !session.busy.value && reasonToWait(experiment);
  if (!isWorking && !reason && !isOld) return null;
  return (
    <div class="experiment-status">
      {isOld && <b class="chip role-complement">These results are old.</b>}
      {isWorking && <PhaseBar progress={progress} onCancel={cancel} />}
      {reason && <span role="status">{reason}</span>}
      {reason && !isBlocked && (
        <Button class="small no-export" onClick={restart}>
          Start again
        </Button>
      )}
      {reason && isBlocked && !session.views.value && (
        <Button class="small no-export" onClick={() => session.showView("query")}>
          Open the query
        </Button>
      )}
    </div>
  );
}

function Save({ name, report, csv, isOld }: Experiment) {
  const savers = {
    CSV: () => download(`${name}.csv`, csv ?? "", "text/csv"),
    JSON: () => downloadJson(name, report),
  };
  return (
    <div class="experiment-save no-export">
      {Object.entries(savers).map(([format, save]) => (
        <Button
          key={format}
          class="small"
          disabled={!csv || isOld}
          aria-label={`Save ${format}`}
          onClick={save}
        >
          <Icon name="download" size={13} /> {format}
        </Button>
      ))}
    </div>
  );
}
