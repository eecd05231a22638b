// A text that is kept as it was typed, and cannot be used.

import { Button } from "../../ui/controls";
import { type Doubt, type NumberRules, readNumber } from "../../ui/read-number";

export function doubtAbout(text: string, rules: NumberRules): Doubt | undefined {
  const read = readNumber(text, rules);
  return typeof read === "number" ? undefined : read;
}

interface MistakeProps {
  /** The field's. */
  label: string;
  doubt: Doubt;
  onMend: (text: string) => void;
}

export function Mistake({ label, doubt: { message, guess }, onMend }: MistakeProps) {
  return (
    <p class="problem" role="alert">
      <b>{label}.</b> {message}{" "}
      {guess && (
        <Button class="small" onClick={() => onMend(guess)}>
          Use {guess}
        </Button>
      )}
    </p>
  );
}
