import { useState } from "preact/hooks";
import { Button } from "./controls";

export function CopyButton(props: { text: string; label?: string; class?: string }) {
  const { text, label = "Copy", class: style } = props;
  const [feedback, setFeedback] = useState<string>();
  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      setFeedback("Copied");
    } catch {
      setFeedback("The browser refused: select the text and copy it");
    }
    setTimeout(() => setFeedback(undefined), 2500);
  }
  return (
    <Button class={style} aria-live="polite" onClick={copy}>
      {feedback ?? label}
    </Button>
  );
}
