// A text field whose text counts only once it is entered and understood.

import type { ComponentChildren, RefObject } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Button } from "./controls";
import { clamp } from "./format";
import type { Doubt } from "./read-number";

interface DraftFieldProps {
  label: string;
  /** What is in force. */
  text: string;
  /** The same as the page writes it, if that is shorter. */
  brief?: string;
  /** Takes the text, or says why not. */
  take: (text: string) => Doubt | undefined | Promise<Doubt | undefined>;
  /** For a field that is there only while it is typed in. It takes the focus, and calls this when it is done. */
  onClose?: (byKey: boolean) => void;
  placeholder?: string;
  class?: string;
}

/** Text that is not taken stays, with the reason, until it is mended or Escape gives it up. */
export function DraftField({ label, text, brief = text, take, onClose, ...rest }: DraftFieldProps) {
  const input = useRef<HTMLInputElement>(null);
  const id = useId();
  const [draft, setDraft] = useState<string>();
  const [doubt, setDoubt] = useState<Doubt>();
  /** Closing moves the focus, and that must not enter the text again. */
  const isClosed = useRef(false);
  /** The text whose verdict is awaited. One that comes after more typing, or after giving up, is dropped. */
  const awaited = useRef<string | undefined>(undefined);

  useLayoutEffect(() => {
    if (!onClose) return;
    input.current?.focus();
    input.current?.select();
  }, []);

  function close(byKey: boolean) {
    isClosed.current = !!onClose;
    awaited.current = undefined;
    setDraft(undefined);
    setDoubt(undefined);
    onClose?.(byKey);
  }

  async function enter(typed: string, byKey: boolean) {
    awaited.current = typed;
    const objection = await take(typed);
    if (awaited.current !== typed) return;
    if (objection) setDoubt(objection);
    else close(byKey);
  }

  function onBlur({ currentTarget: { value } }: { currentTarget: HTMLInputElement }) {
    if (isClosed.current) return;
    if (value === text) close(false);
    else void enter(value, false);
  }

  function onKeyDown(event: KeyboardEvent & { currentTarget: HTMLInputElement }) {
    if (event.isComposing) return;
    // A second Enter answers a question with yes.
    if (event.key === "Enter") void enter(doubt?.guess ?? event.currentTarget.value, true);
    else if (event.key === "Escape" && (onClose || draft !== undefined)) close(true);
    else return;
    event.preventDefault();
  }

  return (
    <>
      <input
        ref={input}
        aria-label={label}
        aria-invalid={doubt ? true : undefined}
        aria-describedby={doubt && id}
        data-draft={draft === undefined ? undefined : ""}
        autocomplete="off"
        spellcheck={false}
        value={draft ?? text}
        onInput={(event) => {
          awaited.current = undefined;
          setDraft(event.currentTarget.value);
          setDoubt(undefined);
        }}
        onBlur={onBlur}
        onKeyDown={onKeyDown}
        {...rest}
      />
      {doubt && (
        <Objection id={id} field={input}>
          <span role="alert">{doubt.message}</span>
          {doubt.guess && <Button onClick={() => enter(doubt.guess ?? "", true)}>Yes</Button>}
          <Button onClick={() => close(true)}>Keep {brief || "it empty"}</Button>
        </Objection>
      )}
    </>
  );
}

const MARGIN = 6;

interface ObjectionProps {
  id: string;
  field: RefObject<HTMLElement | null>;
  children: ComponentChildren;
}

/** It lies under its field and over everything else, since a scrolling view would cut it off. */
function Objection({ id, field, children }: ObjectionProps) {
  const ref = useRef<HTMLSpanElement>(null);
  useLayoutEffect(() => {
    const [note, anchor] = [ref.current, field.current];
    if (!note || !anchor) return;
    const place = () => {
      const [box, { width, height }] = [anchor.getBoundingClientRect(), note.getBoundingClientRect()];
      const top =
        box.bottom + height + MARGIN < innerHeight ? box.bottom + MARGIN : box.top - height - MARGIN;
      // The boxes are in the window's pixels, whatever zoom a talk applies.
      const zoom = anchor.currentCSSZoom ?? 1;
      note.style.top = `${top / zoom}px`;
      note.style.left = `${clamp(box.right - width, MARGIN, innerWidth - width - MARGIN) / zoom}px`;
    };
    note.togglePopover(true);
    place();
    const listening = new AbortController();
    const options = { capture: true, passive: true, signal: listening.signal };
    for (const root of [window, anchor.getRootNode()]) root.addEventListener("scroll", place, options);
    addEventListener("resize", place, options);
    return () => listening.abort();
  });
  return (
    <span ref={ref} id={id} class="objection" popover="manual">
      {children}
    </span>
  );
}
