import type { Signal } from "@preact/signals";
import { useMemo, useRef } from "preact/hooks";
import { textWidth } from "../draw/text";
import type { Outline, Section } from "../generated";
import { useSession } from "../state/hooks";
import { Player, STRIDES } from "../state/player";
import { Button } from "../ui/controls";
import { clamp, formatNumber } from "../ui/format";
import { drag, pointIn, useSize } from "../ui/hooks";
import { IconButton } from "../ui/Icon";
import { Menu } from "../ui/Menu";

const SPEEDS = [0.5, 1, 3, 20, 2000];

/** Menu items that set `chosen`. */
function choose<T>(group: string, choices: readonly T[], chosen: Signal<T>, label: (choice: T) => string) {
  return choices.map((choice) => ({
    group,
    label: label(choice),
    checked: choice === chosen.value,
    onSelect() {
      chosen.value = choice;
    },
  }));
}

export function Timeline() {
  const session = useSession();
  const player = session.service(Player);
  const outline = session.planned.value?.outline;
  return (
    <section class="timeline" aria-label="Timeline">
      <div class="timeline-buttons">
        <IconButton class="" icon="first" label="First step" onClick={() => session.goTo(0)} />
        <IconButton class="" icon="previous" label="Step back" onClick={() => player.move(-1)} />
        <Button class="primary play" onClick={player.toggle}>
          {player.playing.value ? "Pause" : "Play"}
        </Button>
        <IconButton class="" icon="next" label="Step forward" onClick={() => player.move(1)} />
        <IconButton class="" icon="last" label="Last step" onClick={() => session.goTo(player.lastStep)} />
        <Menu
          class="stride"
          items={[
            ...choose("Step by", STRIDES, player.stride, String),
            ...choose("Speed", SPEEDS, player.speed, (speed) => `${formatNumber(speed)}×`),
          ]}
        >
          <span>
            <span class="muted">By</span> {player.stride.value}
          </span>
        </Menu>
      </div>
      {outline && <Track outline={outline} />}
      {outline && <StepField count={outline.stepCount} />}
    </section>
  );
}

/** The searches that try early groupings come after join ordering, and are drawn as one with it. */
function mergeLateSearches({ sections, passes }: Outline): Section[] {
  const ordered = passes.find(({ stage }) => stage === "search")?.last ?? Number.POSITIVE_INFINITY;
  const merged: Section[] = [];
  for (const section of sections) {
    const isLate = section.first > ordered && ["fork", "search"].includes(section.stage);
    const last = merged.at(-1);
    if (isLate && last?.stage === "search") last.count += section.count;
    else merged.push({ ...section, stage: isLate ? "search" : section.stage });
  }
  return merged;
}

/** A section's width grows with the logarithm of its steps, so a search of 200,000 pairs leaves room for the rest. */
function layOut(outline: Outline, width: number) {
  const sections = mergeLateSearches(outline);
  const gap = Math.min(8, width / sections.length / 6);
  const weight = (count: number) => 1.4 + Math.log2(1 + count);
  const unit =
    (width - gap * (sections.length - 1)) / sections.reduce((sum, { count }) => sum + weight(count), 0);
  let left = 0;
  return sections.map((section) => {
    const title = outline.stages.find(({ id }) => id === section.stage)?.title ?? "";
    const bar = { ...section, title, left, width: Math.max(0, unit * weight(section.count)) };
    left += bar.width + gap;
    return bar;
  });
}

type Bar = ReturnType<typeof layOut>[number];

function placeOf(step: number, bars: Bar[]): number {
  const bar = bars.findLast(({ first }) => first <= step);
  return bar ? bar.left + (bar.width * (step - bar.first + 0.5)) / bar.count : 0;
}

function Track({ outline }: { outline: Outline }) {
  const session = useSession();
  const ref = useRef<HTMLDivElement>(null);
  const { width } = useSize(ref);
  const bars = useMemo(() => layOut(outline, width), [outline, width]);
  const dots = useMemo(
    () => [...new Set(outline.marks.map((mark) => 3 * Math.round(placeOf(mark, bars) / 3)))],
    [outline, bars],
  );
  const step = session.step.value;
  const thumb = placeOf(step, bars);

  function scrub(event: PointerEvent) {
    const x = ref.current ? pointIn(ref.current, event).x : 0;
    const bar = bars.findLast(({ left }) => left <= x + 3) ?? bars[0];
    if (bar)
      session.goTo(bar.first + clamp(Math.floor(((x - bar.left) / bar.width) * bar.count), 0, bar.count - 1));
  }

  return (
    <div
      ref={ref}
      class="track"
      role="slider"
      tabIndex={0}
      aria-label="Step"
      aria-valuemin={0}
      aria-valuemax={outline.stepCount - 1}
      aria-valuenow={step}
      aria-valuetext={`Step ${step}, in ${session.stage.value}`}
      onPointerDown={(event) => {
        scrub(event);
        drag(event, scrub);
      }}
    >
      <svg aria-hidden="true">
        {bars.map(({ first, left, width, title }) => (
          <g key={first}>
            <rect x={left} y={15} width={width} height={8} rx={4} />
            <rect class="done" x={left} y={15} width={clamp(thumb - left, 0, width)} height={8} rx={4} />
            {textWidth(title, 12) < width + 4 && (
              <text x={left} y={44}>
                {title}
              </text>
            )}
          </g>
        ))}
        <path class="marks" d={dots.map((x) => `M${x} 5h0`).join("")} />
        <circle cx={thumb} cy={19} r={9.5} />
      </svg>
    </div>
  );
}

function StepField({ count }: { count: number }) {
  const session = useSession();
  return (
    <label class="step-field note">
      <input
        class="small"
        aria-label="Go to step"
        inputMode="numeric"
        style={{ width: `${String(count).length + 3}ch` }}
        value={session.step.value}
        onChange={({ currentTarget: field }) => {
          const typed = Number(field.value.replaceAll(",", ""));
          if (Number.isFinite(typed)) session.goTo(typed);
          field.value = String(session.step.value);
        }}
      />
      of {formatNumber(count - 1)}
    </label>
  );
}
