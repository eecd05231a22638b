import { Button } from "./controls";

/**
 * The button that was pressed is gone, and the focus with it. An effect would hold on to the first
 * `onUndo`, and so to the files of that time, whose room the browser could then not free.
 */
function takeFocus(row: HTMLElement | null) {
  row?.querySelector("button")?.focus();
}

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
  function onKeyDown({ key, ctrlKey, metaKey }: KeyboardEvent) {
    if (key === "z" && (ctrlKey || metaKey)) onUndo();
  }
  return (
    <div ref={takeFocus} class="row removed" role="status">
      <span class="grow muted">
        You {how} {what}.
      </span>
      <Button class="small" aria-label={`Undo: bring back ${what}`} onClick={onUndo} onKeyDown={onKeyDown}>
        Undo
      </Button>
    </div>
  );
}
