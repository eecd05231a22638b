import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Scroller } from "./Card";
import { IconButton } from "./Icon";
import { Notices } from "./Notices";

interface DialogProps {
  title: string;
  onClose: () => void;
  /** `wide` is `broad` with a fixed height, for charts; `drawer` slides in at the right and leaves the page in use. */
  size?: "normal" | "broad" | "wide" | "drawer";
  actions?: ComponentChildren;
  children?: ComponentChildren;
}

/** Open for as long as it is rendered. */
export function Dialog({ title, onClose, size = "normal", actions, children }: DialogProps) {
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = ref.current;
    if (size === "drawer") dialog?.show();
    else dialog?.showModal();
    // The browser would start on the first button of the header.
    if (!dialog?.querySelector("[autofocus]")) dialog?.querySelector<HTMLElement>(".dialog-body")?.focus();
    // Closing, unlike removal, returns the focus to where it was.
    return () => dialog?.close();
  }, [size === "drawer"]);

  // A button that removes itself would take the focus, and with it Escape, out of the dialog.
  useLayoutEffect(() => {
    const dialog = ref.current;
    if (size !== "drawer" && document.activeElement === document.body)
      dialog?.querySelector<HTMLElement>(".dialog-body")?.focus();
  });

  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== "Escape" || event.defaultPrevented) return;
    event.preventDefault();
    onClose();
  }

  return (
    <dialog
      ref={ref}
      class={`dialog ${size}`}
      aria-label={title}
      onCancel={(event) => event.target === ref.current && onClose()}
      onKeyDown={onKeyDown}
      onPointerDown={(event) => event.target === ref.current && onClose()}
    >
      <div class="dialog-header">
        <h2>{title}</h2>
        {actions}
        <IconButton icon="close" label="Close" onClick={onClose} />
      </div>
      <Scroller class="dialog-body" label={`${title}: contents`}>
        {children}
      </Scroller>
      {size !== "drawer" && <Notices />}
    </dialog>
  );
}

export const Drawer = (props: Omit<DialogProps, "size">) => <Dialog {...props} size="drawer" />;
