// A term of art, which says what it means on hover, on a tap and on focus.

import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { capitalized, clamp } from "./format";
import { GLOSSARY, type Piece, type TermName } from "./glossary";

const MARGIN = 8;

interface TermProps {
  name: TermName;
  /** The words as the sentence has them, if they are not the name. */
  children?: ComponentChildren;
  /** False if something round it, such as `Explained`, is the keyboard's stop. */
  tabStop?: boolean;
}

export function Term({ name, children = name, tabStop = true }: TermProps) {
  const { focusProps, pointerProps, tip } = useMeanings([name]);
  return (
    <>
      <span class="term" {...pointerProps} {...(tabStop && focusProps)}>
        {children}
      </span>
      {tip}
    </>
  );
}

/** Draws what `findTerms` gives. */
export const withTerms = (pieces: Piece[], tabStop = true) =>
  pieces.map(({ text, term }) =>
    term ? (
      <Term key={term} name={term} tabStop={tabStop}>
        {text}
      </Term>
    ) : (
      text
    ),
  );

/** A sentence with terms in it. It is one stop for the keyboard, which explains them all. */
export function Explained(props: { terms: TermName[]; class?: string; children: ComponentChildren }) {
  const { focusProps, tip } = useMeanings(props.terms);
  return (
    <>
      <span class={props.class} {...focusProps}>
        {props.children}
      </span>
      {tip}
    </>
  );
}

function useMeanings(terms: TermName[]) {
  const id = useId();
  const [anchor, setAnchor] = useState<HTMLElement>();
  const open = ({ currentTarget }: { currentTarget: HTMLElement }) => setAnchor(currentTarget);
  const close = () => setAnchor(undefined);
  type On<E> = E & { currentTarget: HTMLElement };
  const isOpen = anchor && terms.length > 0;
  return {
    focusProps: {
      tabindex: terms.length > 0 ? 0 : -1,
      "aria-describedby": isOpen ? id : undefined,
      onFocus(event: On<FocusEvent>) {
        // A click focuses too, and would leave the meanings up after the pointer has gone.
        if (event.currentTarget.matches(":focus-visible")) open(event);
      },
      onBlur: close,
    },
    pointerProps: {
      onPointerEnter: (event: On<PointerEvent>) => event.pointerType === "mouse" && open(event),
      onPointerLeave: (event: PointerEvent) => event.pointerType === "mouse" && close(),
      onClick: open,
    },
    tip: isOpen && <Meanings {...{ id, terms, anchor, close }} />,
  };
}

interface MeaningsProps {
  id: string;
  terms: TermName[];
  anchor: HTMLElement;
  close: () => void;
}

function Meanings({ id, terms, anchor, close }: MeaningsProps) {
  const ref = useRef<HTMLSpanElement>(null);
  useLayoutEffect(() => {
    const tip = ref.current;
    if (!tip) return;
    tip.togglePopover(true);
    // The anchor's box is in the window's pixels, whatever zoom a talk applies.
    const zoom = anchor.currentCSSZoom ?? 1;
    const [box, { width, height }] = [anchor.getBoundingClientRect(), tip.getBoundingClientRect()];
    const fitsBelow = box.bottom + height + 2 * MARGIN < innerHeight;
    const top = fitsBelow ? box.bottom + MARGIN : Math.max(MARGIN, box.top - height - MARGIN);
    tip.style.top = `${top / zoom}px`;
    tip.style.left = `${clamp(box.left, MARGIN, innerWidth - width - MARGIN) / zoom}px`;
  });
  useLayoutEffect(() => {
    /** Escape closes this and nothing under it. */
    function onKeyDown(event: KeyboardEvent) {
      if (event.key !== "Escape") return;
      event.stopPropagation();
      close();
    }
    const listening = new AbortController();
    const options = { capture: true, passive: true, signal: listening.signal };
    addEventListener("pointerdown", (event) => event.composedPath().includes(anchor) || close(), options);
    addEventListener("keydown", onKeyDown, options);
    // Scrolling inside a shadow root never reaches the window.
    for (const root of [window, anchor.getRootNode()]) root.addEventListener("scroll", close, options);
    return () => listening.abort();
  }, [anchor]);
  return (
    <span ref={ref} id={id} class="meanings" role="tooltip" popover="manual">
      {terms.map((term) => (
        <span key={term}>
          <b>{term === "q-error" ? term : capitalized(term)}.</b> {GLOSSARY[term].meaning}
        </span>
      ))}
    </span>
  );
}
