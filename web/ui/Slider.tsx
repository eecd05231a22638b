interface SliderProps {
  label: string;
  value: number;
  min: number;
  max: number;
  step: number;
  onChange: (value: number) => void;
  /** Values to mark on the track, such as flip points. */
  marks?: number[];
}

/** The thumb's centre runs from edge to edge of the box, so that it lines up with a chart above. */
export function Slider({ label, onChange, marks = [], ...range }: SliderProps) {
  return (
    <div class="slider">
      <div class="slider-track" />
      {marks.map((mark) => (
        <svg
          key={mark}
          aria-hidden="true"
          width={12}
          height={16}
          style={{ left: `${(100 * (mark - range.min)) / (range.max - range.min)}%` }}
        >
          <path d="M6 0l6 8-6 8-6-8z" />
        </svg>
      ))}
      <input
        type="range"
        aria-label={label}
        {...range}
        onInput={(event) => onChange(event.currentTarget.valueAsNumber)}
      />
    </div>
  );
}
