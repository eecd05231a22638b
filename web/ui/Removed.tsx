import { useLayoutEffect, useRef } from "preact/hooks";
import { Button } from "./controls";

/** Stands in for something that the user has removed from a list, and brings it back. */
export function Removed({
  what,
  how = "removed",
  onUndo,
}: {
  what: string;
  how?: string;
  onUndo: () => void;
}) {
  const ref = useRef<HTMLDivElement>(null);
  // The button that was pressed is gone, and the focus with it.
  useLayoutEffect(() => {
    ref.current?.querySelector("button")?.focus();
  }, []);
  function onKeyDown({ key, ctrlKey, metaKey }: KeyboardEvent) {
    if (key === "z" && (ctrlKey || metaKey)) onUndo();
  }
  return (
    <div ref={ref} class="row removed" role="status">
      <span class="grow muted">
        You {how} {what}.
      </span>
      <Button class="small" aria-label={`Undo: bring back ${what}`} onClick={onUndo} onKeyDown={onKeyDown}>
        Undo
      </Button>
    </div>
  );
}
