// A Bloom filter small enough to watch, and its false positives at each size.

import { useState } from "preact/hooks";
import * as v from "valibot";
import { Chart } from "../../draw/Chart";
import type { BloomExample, BloomKey } from "../../generated";
import { field } from "../../state/field";
import { useEngine, useField, useSession, useSlowEngine } from "../../state/hooks";
import { Caption } from "../../ui/Caption";
import { Card } from "../../ui/Card";
import { Button } from "../../ui/controls";
import { classes, formatPercent } from "../../ui/format";
import { Problem } from "../../ui/Problem";
import { Slider } from "../../ui/Slider";

const [FILTER_BITS, BLOCK_BITS] = [512, 64];
const [LEAST_BITS, MOST_BITS] = [2, 24];
/** So many of the inserted keys are listed, the latest ones. */
const LISTED = 64;

const whole = (least: number, most: number) =>
  v.pipe(v.number(), v.integer(), v.minValue(least), v.maxValue(most));
const BITS_PER_KEY = field("bloom.bitsPerKey", whole(LEAST_BITS, MOST_BITS), 8);
/** At its initial value, which no filter has room for, the filter stays full whatever its size. */
const INSERTED = field("bloom.inserted", whole(0, FILTER_BITS), FILTER_BITS);
const KEY = field("bloom.key", v.optional(v.number()), undefined);

/** A key that passes without having been inserted is a false positive. */
function roleOf({ inserted, passes }: BloomKey): string | undefined {
  if (inserted) return "role-kept";
  if (passes) return "role-bad";
}

/** A list of keys is too long for Tab, so the arrows go along it. */
function moveAmongKeys(event: KeyboardEvent) {
  const key = event.target as HTMLElement;
  const next = { ArrowLeft: key.previousElementSibling, ArrowRight: key.nextElementSibling }[event.key];
  if (!(next instanceof HTMLElement)) return;
  event.preventDefault();
  next.focus();
  next.click();
}

export function BloomView() {
  const session = useSession();
  const [bitsPerKey, setBitsPerKey] = useField(BITS_PER_KEY);
  const [wanted, setWanted] = useField(INSERTED);
  const [picked, setPicked] = useField(KEY);
  const [pointedAt, setPointedAt] = useState<number>();
  const { value: example, error } = useEngine("bloomExample", bitsPerKey, wanted);
  const inserted = example?.keys.filter((key) => key.inserted) ?? [];
  const keys = [...inserted, ...(example?.probes ?? [])];
  const shown = keys.find(({ key }) => key === (pointedAt ?? picked)) ?? inserted.at(-1);
  const room = example?.keys.length ?? 0;

  function insert(count: number) {
    const put = () => setWanted(count < room ? count : FILTER_BITS);
    if (picked === undefined) return put();
    // The key that has just gone in is the one to look at.
    session.change(() => {
      setPicked(undefined);
      put();
    });
  }
  const chips = (label: string, keys: BloomKey[]) => (
    <fieldset
      class="bloom-keys"
      aria-label={label}
      onPointerLeave={() => setPointedAt(undefined)}
      onKeyDown={moveAmongKeys}
    >
      {keys.map((each, index) => (
        <Button
          key={each.key}
          class={roleOf(each) ?? "role-dropped"}
          aria-pressed={each === shown}
          tabIndex={each === shown || index === 0 ? 0 : -1}
          aria-label={each.passes && !each.inserted ? `${each.key}, a false positive` : undefined}
          onPointerMove={() => setPointedAt(each.key)}
          onClick={() => setPicked(each.key)}
        >
          {each.key}
        </Button>
      ))}
    </fieldset>
  );
  return (
    <div class="experiment">
      <Card title="Bloom filter">
        <p class="experiment-sentence steady">
          {example && (shown ? <Caption parts={shown.caption} /> : "The filter is empty, so no key passes.")}
        </p>
        <Problem error={error} />
        {example && <Bits example={example} shown={shown} />}
        <div class="bloom-columns no-export">
          <div>
            <b>{inserted.length}</b> {inserted.length === 1 ? "key" : "keys"} inserted
            <Slider
              label="Keys inserted"
              min={0}
              max={room}
              step={1}
              value={Math.min(wanted, room)}
              onChange={insert}
            />
          </div>
          <div>
            <b>{bitsPerKey}</b> bits a key, so room for {room} keys in {FILTER_BITS} bits
            <Slider
              label="Bits a key"
              min={LEAST_BITS}
              max={MOST_BITS}
              step={1}
              value={bitsPerKey}
              onChange={setBitsPerKey}
            />
          </div>
        </div>
        {example && (
          <div class="bloom-columns">
            <div class="stack">
              <p>
                <Caption parts={example.summary} />{" "}
                <span class="note no-export">Choose a key to see its bits.</span>
              </p>
              {chips("Absent keys", example.probes)}
            </div>
            <div class="stack">
              <Rates bitsPerKey={bitsPerKey} />
              {inserted.length > 0 && (
                <h3>{inserted.length > LISTED ? `The last ${LISTED} keys` : "The keys"} that went in</h3>
              )}
              {chips("Inserted keys", inserted.slice(-LISTED))}
            </div>
          </div>
        )}
      </Card>
    </div>
  );
}

/** A row for each block. The shown key's bits are ringed. */
function Bits({ example, shown }: { example: BloomExample; shown?: BloomKey }) {
  return (
    <div
      class={classes("bloom-bits", (shown && roleOf(shown)) ?? "role-subgraph")}
      role="img"
      aria-label="The filter's bits"
    >
      {example.blocks.map((set, block) => [
        <span key={`name ${block}`}>block {block}</span>,
        <div key={block}>
          {Array.from({ length: BLOCK_BITS }, (_, bit) => (
            <i
              key={bit}
              class={classes(
                set.includes(bit) && "set",
                shown?.block === block && shown.bits.includes(bit) && "probed",
              )}
            />
          ))}
        </div>,
      ])}
    </div>
  );
}

function Rates({ bitsPerKey }: { bitsPerKey: number }) {
  const rates = useSlowEngine("falsePositives").value ?? [];
  const here = rates.find((rate) => rate.bitsPerKey === bitsPerKey);
  return (
    <div class="stack">
      <p>
        A large, full filter passes <b>{here && formatPercent(here.measured)}</b> of absent keys (dots); the
        formula expects <b>{here && formatPercent(here.expected)}</b> (line).
      </p>
      <Chart
        label="False positives against bits a key"
        height={230}
        x={{ domain: [1, 25], title: "bits a key", ticks: [2, 4, 8, 12, 16, 20, 24] }}
        y={{ domain: [0.0005, 1], log: true, title: "false positives", format: formatPercent }}
      >
        {({ x, y, line, top, bottom }) => (
          <g>
            <path class="chart-rule" d={`M${x(bitsPerKey)} ${top}V${bottom}`} />
            <path class="chart-line" d={line(rates.map((rate) => [rate.bitsPerKey, rate.expected]))} />
            {rates.map((rate) => (
              <circle
                key={rate.bitsPerKey}
                class="chart-dot role-complement"
                cx={x(rate.bitsPerKey)}
                cy={y(rate.measured)}
                r={rate === here ? 6 : 3.5}
              />
            ))}
          </g>
        )}
      </Chart>
    </div>
  );
}
