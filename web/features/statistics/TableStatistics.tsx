import * as v from "valibot";
import type { ColumnBeliefs, TableBeliefs } from "../../generated";
import { field } from "../../state/field";
import { useField, useRun } from "../../state/hooks";
import { useLinks } from "../../state/links";
import { Button } from "../../ui/controls";
import { capitalized, classes } from "../../ui/format";
import { Icon } from "../../ui/Icon";
import { Term } from "../../ui/Term";
import { Belief } from "./Belief";
import { useEditor } from "./editor";
import { Histogram, Sketch } from "./Histogram";

/** The columns whose values are unfolded, each as `table.column`. */
const UNFOLDED = field("statistics.unfolded", v.array(v.string()), []);

interface TableProps {
  table: TableBeliefs;
  edited: string;
  isSelected: boolean;
}

export function TableStatistics({ table, edited, isSelected }: TableProps) {
  const links = useLinks();
  const { name, aliases } = table;
  const isLit = aliases.some((alias) => links.isLit({ relations: [alias] }));
  const otherNames = [...new Set(aliases)].filter((alias) => alias !== name);
  return (
    <div class="beliefs" data-selected={isSelected || undefined}>
      <div class={classes("beliefs-table", isLit && "lit")} {...links.hover({ relations: aliases })}>
        <Belief knob={table.rows} unit="rows" edited={edited}>
          <h3>
            {name} {otherNames.length > 0 && <span class="muted">{otherNames.join(", ")}</span>}
          </h3>
        </Belief>
      </div>
      {table.columns.map((column) => (
        <Column key={column.name} table={name} column={column} edited={edited} />
      ))}
      {table.filters.map(({ alias, text, predicates, selectivity }, at) => (
        <div key={at} {...links.props({ predicates }, "beliefs-condition")}>
          <Belief knob={selectivity} unit="of rows" edited={edited}>
            <span class="note">{aliases.length > 1 && alias} where</span> <span class="mono">{text}</span>
          </Belief>
        </div>
      ))}
      {table.correlations.map((knob) => (
        <div key={knob.parameter} class="beliefs-condition">
          <Belief knob={knob} edited={edited}>
            <span class="beliefs-correlation">{capitalized(knob.label)}</span>
          </Belief>
        </div>
      ))}
    </div>
  );
}

function Column({ table, column, edited }: { table: string; column: ColumnBeliefs; edited: string }) {
  const [unfolded, setUnfolded] = useField(UNFOLDED);
  const name = `${table}.${column.name}`;
  const isOpen = unfolded.includes(name);
  return (
    <>
      <Belief knob={column.distinct} unit="distinct" edited={edited}>
        <Button
          class="beliefs-column"
          aria-label={`The values of ${name}`}
          title="Its histogram, skew, NULLs and most common values"
          aria-expanded={isOpen}
          onClick={() => setUnfolded(isOpen ? unfolded.filter((each) => each !== name) : [...unfolded, name])}
        >
          <Icon name={isOpen ? "down" : "right"} size={14} />
          <span>{column.name}</span>
          <Sketch heights={column.sketch} />
        </Button>
      </Belief>
      {isOpen && <Distribution table={table} column={column.name} edited={edited} />}
    </>
  );
}

function Distribution({ table, column, edited }: { table: string; column: string; edited: string }) {
  const editor = useEditor();
  const { value } = useRun("distribution", table, column);
  if (!value) return null;
  const { nulls, skew, bounds, bars, parameters, common } = value;
  const setBar = (bar: number, height: number) =>
    editor.set({ parameter: parameters[bar] ?? "", value: height });
  const lines = [
    ["Least value", bounds?.[0]],
    ["Greatest value", bounds?.[1]],
    ["Share of NULLs", nulls],
    ["Impose a skew, where 0 is even", skew],
  ] as const;
  return (
    <div class="distribution well">
      {bars && (
        <>
          <p class="note">
            <Term name="histogram">Histogram</Term>
            <span class="no-export">: drag a bar up or down</span>
          </p>
          <Histogram bars={bars} onChange={setBar} />
        </>
      )}
      {lines.map(
        ([title, knob]) =>
          knob && (
            <Belief key={title} knob={knob} edited={edited}>
              <span>{title}</span>
            </Belief>
          ),
      )}
      {common.length > 0 && <p class="note">The most common values, and their shares of the rows</p>}
      <div class="distribution-common">
        {common.map(([text, knob]) => (
          <Belief key={text} knob={knob} edited={edited}>
            <span class="mono">{text}</span>
          </Belief>
        ))}
      </div>
    </div>
  );
}
