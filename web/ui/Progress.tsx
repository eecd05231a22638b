import type { Progress } from "../generated";
import { Button } from "./controls";

const PHASES: Record<Progress["phase"], string> = {
  planning: "Planning",
  generating: "Generating the rows",
  running: "Running the plan",
  counting: "Counting every subset",
  done: "Done",
};

export function ProgressBar(props: { label: string; fraction?: number; onCancel: () => void }) {
  return (
    <div class="progress-bar no-export" role="status">
      <span class="clip">{props.label}</span>
      <progress aria-label={props.label} value={props.fraction} />
      <Button class="small" onClick={props.onCancel}>
        Cancel
      </Button>
    </div>
  );
}

export const PhaseBar = ({ progress, onCancel }: { progress: Progress; onCancel: () => void }) => (
  <ProgressBar label={PHASES[progress.phase]} fraction={progress.fraction} onCancel={onCancel} />
);
