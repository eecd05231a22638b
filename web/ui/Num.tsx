import { useRef, useState } from "preact/hooks";
import { DraftField } from "./DraftField";
import { clamp, formatExact, formatNumber, formatRowCount, significant } from "./format";
import { drag } from "./hooks";
import { type Doubt, readNumber } from "./read-number";

/** A number, exact on hover. With `onClick`, which should show its arithmetic, it is a button. */
export function Num(props: { value: number | null | undefined; rows?: boolean; onClick?: () => void }) {
  const { value, rows, onClick } = props;
  if (value === null || value === undefined) return <span class="muted">–</span>;
  const shared = {
    class: "num",
    title: formatExact(value),
    children: (rows ? formatRowCount : formatNumber)(value),
  };
  return onClick ? <button type="button" onClick={onClick} {...shared} /> : <span {...shared} />;
}

interface DragNumberProps {
  label: string;
  value: number;
  onChange: (value: number) => void;
  min?: number;
  max?: number;
  /** A sentence for someone who types more than `max`. */
  whyMax?: string | undefined;
  /** With a step the number moves evenly; without, it is scaled, as suits a count of rows. */
  step?: number;
  integer?: boolean;
  /** Marks a value that the user has changed. */
  edited?: boolean;
  /** Sees typed text first, and gives nothing to leave it to be read as a number. */
  takeText?: ((text: string) => Promise<Doubt | undefined> | undefined) | undefined;
}

const PIXELS_PER_NOTCH = 4;
const NOTCHES_PER_DECADE = 24;
const KEY_NOTCHES: Record<string, number> = { ArrowUp: 1, ArrowRight: 1, ArrowDown: -1, ArrowLeft: -1 };

/** ARIA takes no exponent, which is how JavaScript writes the very large and the very small. */
const decimal = (value: number) => Number(Math.min(value, 1e20).toFixed(6));

/** A number to drag sideways, nudge with the arrow keys (ten times as far with Shift), or click and type. */
export function DragNumber(props: DragNumberProps) {
  const { label, value, onChange, min = 0, max = 1e15, whyMax, step, integer, edited } = props;
  const [typing, setTyping] = useState(false);
  // The engine's answer lags the pointer, so a drag shows its own value.
  const [dragged, setDragged] = useState<number>();
  const handle = useRef<HTMLSpanElement>(null);
  const wasDragged = useRef(false);
  const shown = dragged ?? value;

  function moved(from: number, notches: number): number {
    if (notches === 0) return from;
    let next = step
      ? significant(Math.round(from / step + notches) * step, 12)
      : significant((from || (integer ? 1 : 0.001)) * 10 ** (notches / NOTCHES_PER_DECADE), 2);
    if (integer) next = Math.round(next) === from ? from + Math.sign(notches) : Math.round(next);
    return clamp(next, min, max);
  }

  function onPointerDown(start: PointerEvent) {
    let last: number | undefined;
    wasDragged.current = false;
    const onMove = (event: PointerEvent) => {
      const notches = Math.trunc((event.clientX - start.clientX) / PIXELS_PER_NOTCH);
      const next = moved(value, notches);
      if (next === last || (last === undefined && notches === 0)) return;
      last = next;
      wasDragged.current = true;
      setDragged(next);
      onChange(next);
    };
    drag(start, onMove, () => setDragged(undefined));
  }

  function onKeyDown(event: KeyboardEvent) {
    const notches = KEY_NOTCHES[event.key];
    if (notches) onChange(moved(value, event.shiftKey ? 10 * notches : notches));
    else if (event.key === "Enter" || event.key === " ") setTyping(true);
    else return;
    event.preventDefault();
  }

  function take(text: string) {
    const taken = props.takeText?.(text);
    if (taken) return taken;
    // Enter also confirms a value that was only assumed.
    const typed = text === formatExact(value) ? value : readNumber(text, { min, max, whyMax, integer });
    if (typeof typed === "object") return typed;
    onChange(typed);
  }

  function onClose(byKey: boolean) {
    setTyping(false);
    if (byKey) handle.current?.focus();
  }

  return (
    <span class="drag-number" data-edited={edited || undefined}>
      <span
        ref={handle}
        role="spinbutton"
        tabIndex={0}
        aria-label={label}
        aria-valuenow={decimal(shown)}
        aria-valuemin={decimal(min)}
        aria-valuemax={decimal(max)}
        title={`${formatExact(shown)}: drag, or click to type`}
        onPointerDown={onPointerDown}
        onClick={() => setTyping(!wasDragged.current)}
        onKeyDown={onKeyDown}
      >
        {formatNumber(shown)}
      </span>
      {typing && (
        <DraftField
          label={label}
          text={formatExact(value)}
          brief={formatNumber(value)}
          take={take}
          onClose={onClose}
        />
      )}
    </span>
  );
}
