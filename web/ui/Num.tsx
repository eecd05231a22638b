import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { clamp, formatExact, formatNumber, formatRowCount, parseNumber, significant } from "./format";
import { drag } from "./hooks";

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
  /** With a step the number moves evenly; without, it is scaled, as suits a count of rows. */
  step?: number;
  integer?: boolean;
  /** Marks a value that the user has changed. */
  edited?: boolean;
}

const PIXELS_PER_NOTCH = 4;
const NOTCHES_PER_DECADE = 24;
const KEY_NOTCHES: Record<string, number> = {
  ArrowUp: 1,
  ArrowRight: 1,
  ArrowDown: -1,
  ArrowLeft: -1,
  PageUp: 10,
  PageDown: -10,
};

/** ARIA takes no exponent, which is how JavaScript writes the very large and the very small. */
const decimal = (value: number) => Number(Math.min(value, 1e20).toFixed(6));

/** A number to drag sideways, nudge with the arrow keys, or click and type. */
export function DragNumber(props: DragNumberProps) {
  const { label, value, onChange, min = 0, max = 1e15, step, integer, edited } = props;
  const [typing, setTyping] = useState(false);
  // The engine's answer lags the pointer, so a drag shows its own value.
  const [dragged, setDragged] = useState<number>();
  const handle = useRef<HTMLSpanElement>(null);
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
    const onMove = (event: PointerEvent) => {
      const notches = Math.trunc((event.clientX - start.clientX) / PIXELS_PER_NOTCH);
      const next = moved(value, notches);
      if (next === last || (last === undefined && notches === 0)) return;
      last = next;
      setDragged(next);
      onChange(next);
    };
    drag(start, onMove, () => (last === undefined ? setTyping(true) : setDragged(undefined)));
  }

  function onKeyDown(event: KeyboardEvent) {
    const notches = KEY_NOTCHES[event.key];
    if (notches) onChange(moved(value, notches));
    else if (event.key === "Enter" || event.key === " ") setTyping(true);
    else return;
    event.preventDefault();
  }

  function onTyped(typed: number | undefined, refocus: boolean) {
    setTyping(false);
    // Enter also confirms a value that was only assumed.
    if (typed !== undefined && (typed !== value || refocus)) onChange(typed);
    if (refocus) handle.current?.focus();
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
        onKeyDown={onKeyDown}
      >
        {formatNumber(shown)}
      </span>
      {typing && <NumberField {...{ label, value, min, max, integer }} onDone={onTyped} />}
    </span>
  );
}

interface NumberFieldProps extends Pick<DragNumberProps, "label" | "value" | "integer"> {
  min: number;
  max: number;
  onDone: (value: number | undefined, refocus: boolean) => void;
}

function NumberField({ label, value, min, max, integer, onDone }: NumberFieldProps) {
  const field = useRef<HTMLInputElement>(null);
  const done = useRef(false);
  useLayoutEffect(() => {
    field.current?.focus();
    field.current?.select();
  }, []);

  function read(input: HTMLInputElement): number | undefined {
    const typed = parseNumber(input.value);
    const valid = typed >= min && typed <= max && (!integer || Number.isInteger(typed));
    const range = `from ${formatNumber(min)} to ${formatNumber(max)}`;
    input.setCustomValidity(valid ? "" : `${label} must be a ${integer ? "whole " : ""}number ${range}.`);
    return valid ? typed : undefined;
  }

  function finish(typed: number | undefined, refocus: boolean) {
    if (done.current) return;
    done.current = true;
    onDone(typed, refocus);
  }

  return (
    <input
      ref={field}
      aria-label={label}
      defaultValue={String(value)}
      onInput={(event) => read(event.currentTarget)}
      onBlur={(event) => finish(read(event.currentTarget), false)}
      onKeyDown={(event) => {
        if (event.key !== "Enter" && event.key !== "Escape") return;
        event.preventDefault();
        if (event.key === "Escape") finish(undefined, true);
        else if (event.currentTarget.reportValidity()) finish(read(event.currentTarget), true);
      }}
    />
  );
}
