import type { ComponentChildren } from "preact";
import { drag } from "./hooks";

interface SliderProps {
  label: string;
  value: number;
  min: number;
  max: number;
  step: number;
  /** What a screen reader says, where `value` is only a place on the track. */
  valueText?: string;
  onChange: (value: number) => void;
  /** Told when a hand takes the thumb, and when it lets go. */
  onHold?: (isHeld: boolean) => void;
  /** Values to mark on the track, such as flip points. */
  marks?: number[] | undefined;
  /** Drawn on the track. */
  children?: ComponentChildren;
}

/** The thumb's centre runs from edge to edge of the box, so that it lines up with a chart above. */
export function Slider({
  label,
  value,
  valueText,
  onChange,
  onHold,
  marks = [],
  children,
  ...range
}: SliderProps) {
  function onPointerDown(event: PointerEvent) {
    if (!onHold || event.button !== 0) return;
    onHold(true);
    drag(
      event,
      () => {},
      () => onHold(false),
    );
  }

  return (
    <div class="slider">
      <div class="slider-track">
        {children}
        {marks.map((mark, index) => (
          <svg
            key={index}
            aria-hidden="true"
            viewBox="0 0 12 16"
            style={{ left: `${(100 * (mark - range.min)) / (range.max - range.min)}%` }}
          >
            <path d="M6 0l6 8-6 8-6-8z" />
          </svg>
        ))}
      </div>
      <input
        type="range"
        aria-label={label}
        aria-valuetext={valueText}
        {...range}
        value={value}
        onPointerDown={onPointerDown}
        onInput={(event) => onChange(event.currentTarget.valueAsNumber)}
      />
    </div>
  );
}
