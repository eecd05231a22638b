// A Bloom filter small enough to watch, and its false positives at each size.

import { useState } from "preact/hooks";
import { Chart } from "../../draw/Chart";
import type { BloomExample, BloomKey } from "../../generated";
import { useEngine, useSlowEngine } from "../../state/hooks";
import { Caption } from "../../ui/Caption";
import { Card } from "../../ui/Card";
import { Button } from "../../ui/controls";
import { classes, formatPercent } from "../../ui/format";
import { Problem } from "../../ui/Problem";
import { Slider } from "../../ui/Slider";

const CELL = 12;

/** A key that passes without having been inserted is a false positive. */
function roleOf({ inserted, passes }: Pick<BloomKey, "inserted" | "passes">): string | undefined {
  if (inserted) return "role-kept";
  if (passes) return "role-bad";
}

export function BloomDialog() {
  const [bitsPerKey, setBitsPerKey] = useState(8);
  const [wanted, setWanted] = useState<number>();
  const [picked, setPicked] = useState<number>();
  const { value: example, error } = useEngine("bloomExample", bitsPerKey, wanted ?? 512);
  const inserted = example?.keys.filter((key) => key.inserted) ?? [];
  const shown =
    [...inserted, ...(example?.probes ?? [])].find(({ key }) => key === picked) ?? inserted.at(-1);
  const room = example?.keys.length ?? 0;
  const insert = (count: number) => {
    setWanted(count < room ? count : undefined);
    setPicked(undefined);
  };
  const chips = (label: string, keys: BloomKey[]) => (
    <fieldset class="bloom-keys" aria-label={label}>
      {keys.map(({ key, passes, inserted }) => (
        <Button
          key={key}
          class={roleOf({ inserted, passes }) ?? "role-dropped"}
          aria-pressed={key === shown?.key}
          aria-label={passes && !inserted ? `${key}, a false positive` : undefined}
          onPointerEnter={() => setPicked(key)}
          onClick={() => setPicked(key)}
          onFocus={() => setPicked(key)}
        >
          {key}
        </Button>
      ))}
    </fieldset>
  );
  return (
    <Card title="Bloom filter">
      <div class="columns no-export">
        <div>
          <b>{bitsPerKey}</b> bits a key, so room for {room} keys in 512 bits
          <Slider label="Bits a key" min={2} max={24} step={1} value={bitsPerKey} onChange={setBitsPerKey} />
        </div>
        <div>
          <b>{inserted.length}</b> inserted
          <Slider
            label="Keys inserted"
            min={0}
            max={room}
            step={1}
            value={inserted.length}
            onChange={insert}
          />
        </div>
      </div>
      <Problem error={error} />
      {example && (
        <>
          <p class="commentary">
            {shown ? <Caption parts={shown.caption} /> : "The filter is empty, so no key passes."}
          </p>
          <Bits example={example} shown={shown} />
          <div class="columns stretch">
            <div class="stack">
              <p>
                <Caption parts={example.summary} /> <span class="note">Point at a key to see its bits.</span>
              </p>
              {chips("Absent keys", example.probes)}
              {chips("Inserted keys", inserted.slice(-64))}
            </div>
            <Rates bitsPerKey={bitsPerKey} />
          </div>
        </>
      )}
    </Card>
  );
}

/** A row for each block. The shown key's bits are ringed. */
function Bits({ example, shown }: { example: BloomExample; shown?: BloomKey }) {
  const role = (shown && roleOf(shown)) ?? "role-subgraph";
  return (
    <svg
      class={classes("bloom-bits", role)}
      viewBox={`-14 -1 ${64 * CELL + 15} ${example.blocks.length * CELL + 2}`}
      role="img"
      aria-label="The filter's bits"
    >
      {example.blocks.map((set, block) => (
        <g key={block} transform={`translate(0 ${block * CELL})`}>
          <text x={-10} y={CELL - 4}>
            {block}
          </text>
          {Array.from({ length: 64 }, (_, bit) => (
            <rect
              key={bit}
              class={classes(
                set.includes(bit) && "set",
                shown?.block === block && shown.bits.includes(bit) && "probed",
              )}
              x={bit * CELL + 1}
              y={1}
              width={CELL - 2}
              height={CELL - 2}
              rx={2}
            />
          ))}
        </g>
      ))}
    </svg>
  );
}

function Rates({ bitsPerKey }: { bitsPerKey: number }) {
  const rates = useSlowEngine("falsePositives").value ?? [];
  const here = rates.find((rate) => rate.bitsPerKey === bitsPerKey);
  return (
    <div class="stack tall-chart">
      <p>
        A large, full filter passes <b>{here && formatPercent(here.measured)}</b> of absent keys (dots); the
        formula expects <b>{here && formatPercent(here.expected)}</b> (line).
      </p>
      <Chart
        label="False positives against bits a key"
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
