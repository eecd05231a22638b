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
      {marks.map((mark) => (
        <i key={mark} style={{ left: `${(100 * (mark - range.min)) / (range.max - range.min)}%` }} />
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
