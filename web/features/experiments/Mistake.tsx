import { Button } from "../../ui/controls";

interface MistakeProps {
  /** The field's. */
  label: string;
  text: string;
  accepts: (text: string) => boolean;
  rule: string;
  onMend: (text: string) => void;
}

/** Says why a typed text is refused. A comma may be a decimal point or part a thousand, so that is asked. */
export function Mistake({ label, text, accepts, rule, onMend }: MistakeProps) {
  const meant = text.trim().replace(/(?<=\d),(?=\d)/, ".");
  const isAsked = meant !== text.trim() && accepts(meant);
  return (
    <p class="problem" role="alert">
      {label}: {isAsked ? `does “${text.trim()}” mean ${meant}? ` : `“${text}” cannot be used. ${rule}`}
      {isAsked && (
        <Button class="small" onClick={() => onMend(meant)}>
          Use {meant}
        </Button>
      )}
    </p>
  );
}
