// The slider that moves a number, with the values at which the plan flips marked on its track.

import { scaleLinear, scaleLog } from "d3-scale";
import { useMemo, useRef } from "preact/hooks";
import { textWidth } from "../../../draw/text";
import type { Knob, Sweep } from "../../../generated";
import { useSession } from "../../../state/hooks";
import { capitalized, clamp, formatNumber, significant } from "../../../ui/format";
import { useSize } from "../../../ui/hooks";
import { Slider } from "../../../ui/Slider";
import { useEditor } from "../../statistics/editor";
import { dragStyle } from "../../statistics/KnobNumber";
import type { Moved } from "./moved";
import type { Range } from "./numbers";

const LOG_STEP = 0.005;
const LABEL_GAP = 14;

/** From a value to its place along the range, between 0 and 1. */
export const unitScale = ({ from, to, log }: Range & { log: boolean }) =>
  (log ? scaleLog() : scaleLinear()).domain([from, to]).clamp(true);

const percent = (share: number) => `${100 * share}%`;

interface FlipSliderProps {
  moved: Moved;
  knob: Knob;
  range: Range;
  /** What the two ends mean. Without them the ends are not named, as under a chart that has an axis. */
  ends?: string[] | undefined;
  /** Writes the value over the thumb and, until something is edited, an invitation. */
  showsValue?: boolean;
  /** Of the stretch that a plan wins. Without it, the stretches of the plan that wins now stand out. */
  color?: (plan: number) => string;
}

export function FlipSlider({ moved, knob, range, ends, showsValue, color }: FlipSliderProps) {
  const { sweep, target, move, setHeld } = moved;
  const session = useSession();
  const { from, to } = range;
  // The engine's answer may lag the hand, and must not pull the thumb back.
  const value = useEditor().asked({ parameter: knob.parameter, target }).value ?? knob.value;
  const log = knob.log && from > 0;
  const scale = useMemo(() => unitScale({ from, to, log }), [from, to, log]);
  const place = scale(Math.max(value, from));
  const { integer } = dragStyle(knob);

  function moveTo(next: number) {
    const rounded = significant(scale.invert(next), 3);
    // Among small counts, one press of an arrow would round to where it began.
    const isStuck =
      Math.round(rounded) === value && Math.abs(Math.abs(next - place) - LOG_STEP) < LOG_STEP / 2;
    const count = isStuck && !moved.isHeld ? value + Math.sign(next - place) : Math.round(rounded);
    move(clamp(integer ? count : rounded, from, to));
  }
  const step = Math.max(10 ** Math.floor(Math.log10((to - from) / 100) + 1e-9), integer ? 1 : 0);
  const flips = sweep?.flips.map((flip) => flip.value).filter((flip) => flip >= from && flip <= to);
  const motion = log
    ? { min: 0, max: 1, step: LOG_STEP, value: place, marks: flips?.map(scale), onChange: moveTo }
    : { min: from, max: to, step, value, marks: flips, onChange: move };

  const winner = sweep && winnerAt(sweep, knob.value);
  const colorOf = color ?? ((plan: number) => (plan === winner ? "var(--winning)" : "var(--wire)"));
  return (
    <div class="flip-slider">
      {showsValue && (
        <div class="flip-value">
          <b style={{ "--place": percent(place) }}>
            {formatNumber(value)}
            {session.moment.baseline === undefined && place < 0.5 && <span class="no-export">drag it →</span>}
          </b>
        </div>
      )}
      <Slider label={capitalized(knob.label)} valueText={formatNumber(value)} onHold={setHeld} {...motion}>
        {sweep?.stretches.map((stretch, index) => (
          <i
            key={index}
            style={{
              left: percent(scale(stretch.from)),
              right: percent(1 - scale(stretch.to)),
              background: colorOf(stretch.plan),
            }}
          />
        ))}
      </Slider>
      <Labels sweep={sweep} scale={scale} low={ends?.[0]} high={ends?.[1]} />
    </div>
  );
}

export const winnerAt = ({ stretches }: Sweep, value: number) =>
  (stretches.findLast(({ from }) => from <= value) ?? stretches[0])?.plan;

interface LabelsProps {
  sweep: Sweep | undefined;
  scale: (value: number) => number;
  low: string | undefined;
  high: string | undefined;
}

/** As many flips are named as have room. The ends move to a line of their own if a flip needs their place. */
function Labels({ sweep, scale, low = "", high = "" }: LabelsProps) {
  const frame = useRef<HTMLDivElement>(null);
  const { width } = useSize(frame);
  const { flips, isCrowded } = useMemo(() => {
    const size = frame.current ? Number.parseFloat(getComputedStyle(frame.current).fontSize) : 0;
    const flips: { text: string; left: number; right: number }[] = [];
    for (const { value, rounded } of width > 0 ? (sweep?.flips ?? []) : []) {
      const text = `${flips.length === 0 ? "flips at " : ""}${formatNumber(rounded)}`;
      const own = textWidth(text, size, true);
      const left = clamp(scale(value) * width - own / 2, 0, width - own);
      if (left >= (flips.at(-1)?.right ?? -LABEL_GAP) + LABEL_GAP)
        flips.push({ text, left, right: left + own });
    }
    const [start, end] = [textWidth(low, size) + LABEL_GAP, width - textWidth(high, size) - LABEL_GAP];
    return { flips, isCrowded: flips.some(({ left, right }) => left < start || right > end) };
  }, [sweep, scale, low, high, width]);

  return (
    <div ref={frame} class="flip-labels" data-crowded={(isCrowded && !!low) || undefined}>
      <span>{low}</span>
      {flips.map(({ text, left }, index) => (
        <b key={index} style={{ left: `${left}px` }}>
          {text}
        </b>
      ))}
      <span>{high}</span>
    </div>
  );
}
