import { Fragment } from "preact";
import { useRef, useState } from "preact/hooks";
import type { Change, Knob, TableBeliefs } from "../../generated";
import { useRun, useSession } from "../../state/hooks";
import { useLinks } from "../../state/links";
import { Card } from "../../ui/Card";
import { Button } from "../../ui/controls";
import { capitalized, classes, formatNumber, plural } from "../../ui/format";
import { IconButton } from "../../ui/Icon";
import { Problem } from "../../ui/Problem";
import { useEditor } from "./editor";
import { Histogram, Sketch } from "./Histogram";
import { KnobNumber } from "./KnobNumber";

export function Statistics() {
  const { value: tables = [], error } = useRun("beliefs");
  const changes = useRun("changes", useSession().baseline.value).value ?? [];
  const unknown = tables.filter(({ rows }) => !rows.stated).map(({ name }) => name);
  const list = useRef<HTMLDivElement>(null);
  const ignored = changes.filter((change) => change.ignored).length;
  const summary = changes.length > 0 && (
    <Button class="link note no-export" onClick={() => list.current?.scrollIntoView({ block: "nearest" })}>
      {plural(changes.length, "edit")}
      {ignored > 0 && <b class="ignored-count">, {ignored} ignored</b>}
    </Button>
  );
  return (
    <Card
      title="Statistics"
      hint={changes.length === 0 && "drag any number"}
      actions={summary}
      class="statistics"
    >
      <Problem error={error} />
      {unknown.length > 0 && (
        <p class="note">Planned on defaults, for want of statistics: {unknown.join(", ")}.</p>
      )}
      <table>
        <thead>
          <tr>
            <td />
            <th class="right">rows</th>
            <th class="right">distinct</th>
            <th class="right">values</th>
          </tr>
        </thead>
        {tables.map((table) => (
          <TableRows key={table.name} table={table} edited={editedIn(table, changes)} />
        ))}
      </table>
      <div ref={list}>
        <Changes changes={changes} />
      </div>
    </Card>
  );
}

/** The table's numbers that were edited, a line each. As text it stays the same while another number moves. */
function editedIn({ rows, columns, filters }: TableBeliefs, changes: Change[]): string {
  const knobs = [
    rows,
    ...columns.map(({ distinct }) => distinct),
    ...filters.map(({ selectivity }) => selectivity),
  ];
  const own = changes.filter(
    ({ parameter, target }) => target === "belief" && knobs.some((knob) => knob.parameter === parameter),
  );
  return own.map(({ parameter }) => `${parameter}\n`).join("");
}

function TableRows({ table, edited }: { table: TableBeliefs; edited: string }) {
  const links = useLinks();
  const [open, setOpen] = useState<string>();
  const link = { relations: table.aliases };
  const number = (knob: Knob) => <KnobNumber knob={knob} edited={edited.includes(`${knob.parameter}\n`)} />;
  return (
    <tbody>
      <tr
        class={classes(table.aliases.some((alias) => links.isLit({ relations: [alias] })) && "lit")}
        {...links.hover(link)}
      >
        <th class="clip" title={table.name}>
          {table.name}
        </th>
        <td class="right">{number(table.rows)}</td>
        <td colSpan={2} />
      </tr>
      {table.columns.map(({ name, distinct, sketch }) => (
        <Fragment key={name}>
          <tr>
            <td class="clip inner" colSpan={2} title={name}>
              {name}
            </td>
            <td class="right">{number(distinct)}</td>
            <td class="right">
              <Button
                class="quiet"
                aria-label={`The values of ${table.name}.${name}`}
                title="Edit NULLs, skew, common values and the histogram"
                aria-expanded={open === name}
                onClick={() => setOpen(open === name ? undefined : name)}
              >
                {sketch.length > 0 ? <Sketch heights={sketch} /> : "…"}
              </Button>
            </td>
          </tr>
          {open === name && (
            <tr>
              <td colSpan={4}>
                <Distribution table={table.name} column={name} />
              </td>
            </tr>
          )}
        </Fragment>
      ))}
      {table.filters.map(({ text, predicates, selectivity }) => (
        <tr key={predicates[0]} {...links.props({ predicates })}>
          <td class="clip inner muted" colSpan={3} title={`The fraction of rows kept by ${text}`}>
            σ {text}
          </td>
          <td class="right">{number(selectivity)}</td>
        </tr>
      ))}
    </tbody>
  );
}

function Distribution({ table, column }: { table: string; column: string }) {
  const editor = useEditor();
  const { value } = useRun("distribution", table, column);
  if (!value) return null;
  const { nulls, skew, bounds, bars, parameters, common } = value;
  const setBar = (bar: number, height: number) =>
    editor.set({ parameter: parameters[bar] ?? "", value: height });
  return (
    <div class="distribution well stack">
      {bars && <Histogram bars={bars} onChange={setBar} />}
      <div class="row">
        <span>
          skew <KnobNumber knob={skew} />
        </span>
        {bounds && (
          <span>
            from <KnobNumber knob={bounds[0]} /> to <KnobNumber knob={bounds[1]} />
          </span>
        )}
        {nulls && (
          <span>
            NULL fraction <KnobNumber knob={nulls} />
          </span>
        )}
      </div>
      {common.length > 0 && (
        <dl aria-label="The most common values">
          {common.map(([text, knob]) => (
            <div key={text}>
              <dt class="clip mono" title={text}>
                {text}
              </dt>
              <dd>
                <KnobNumber knob={knob} />
              </dd>
            </div>
          ))}
        </dl>
      )}
    </div>
  );
}

function Changes({ changes }: { changes: Change[] }) {
  const session = useSession();
  const editor = useEditor();
  if (changes.length === 0) return null;
  return (
    <section class="changes no-export" aria-label="Edits">
      <div class="row">
        <h3 class="grow">Edits</h3>
        <Button class="small" onClick={session.undo}>
          Undo
        </Button>
        <Button class="small" onClick={editor.reset}>
          Reset all
        </Button>
      </div>
      <ul>
        {changes.map((change) => {
          const label = change.target === "truth" ? `True ${change.label}` : capitalized(change.label);
          return (
            <li key={label}>
              <span class="grow">
                {label}
                {change.value !== null && <b> {formatNumber(change.value)}</b>}
                {change.ignored && <span class="ignored">{change.ignored}</span>}
              </span>
              <IconButton icon="close" label={`Reset: ${label}`} onClick={() => editor.restore(change)} />
            </li>
          );
        })}
      </ul>
    </section>
  );
}
