import { useState } from "preact/hooks";

export function CopyButton({
  text,
  label = "Copy",
  class: style,
}: {
  text: string;
  label?: string;
  class?: string;
}) {
  const [outcome, setOutcome] = useState<string>();
  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      setOutcome("Copied");
    } catch {
      setOutcome("The browser refused: select the text and copy it");
    }
    setTimeout(() => setOutcome(undefined), 2500);
  }
  return (
    <button type="button" class={style} aria-live="polite" onClick={copy}>
      {outcome ?? label}
    </button>
  );
}
