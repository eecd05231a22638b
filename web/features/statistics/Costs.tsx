import { useComputed } from "@preact/signals";
import type { Knob } from "../../generated";
import { useRun, useSession } from "../../state/hooks";
import { ResolvedSettings } from "../../state/settings";
import { Card, Scroller } from "../../ui/Card";
import { Button } from "../../ui/controls";
import { classes } from "../../ui/format";
import { InputLink } from "../../ui/InputLink";
import { Belief } from "./Belief";
import { editedNumbers, useChanges } from "./changes";
import { Edits } from "./Edits";
import { useEditor } from "./editor";
import { settingOf } from "./KnobNumber";
import { Index } from "./Storage";

/** The first so many of the model's settings are the ones that people change. */
const USUAL = 4;

/** What PostgreSQL's costs are made of: its settings, and the size of each table and index. */
export function Costs() {
  const session = useSession();
  const editor = useEditor();
  const { settings = [], tables = [] } = useRun("storage").value ?? {};
  const isBroken = useComputed(() => !!session.error.value).value;
  const changes = useChanges();
  const edited = editedNumbers(changes);
  const line = (knob: Knob) => <SettingLine key={knob.parameter} knob={knob} edited={edited} />;
  const grow = ({ parameter, value, limits }: Knob) =>
    editor.set({ parameter, value: Math.min(100 * Math.max(value, 1), limits[1]) });
  return (
    <Card title="PostgreSQL's costs" class="inputs">
      <Scroller class={classes("inputs-list", isBroken && "stale")} label="Settings, tables and indexes">
        <p class="note no-export">
          Reading one page in sequence usually costs 1. Drag a number, or click it and type.
        </p>
        <div class="beliefs">{settings.slice(0, USUAL).map(line)}</div>
        <div class="beliefs-grid">
          {tables.map(({ name, rows, pages, indexes }) => (
            <div key={name} class="beliefs">
              <Belief knob={rows} unit="rows" edited={edited}>
                <h3>{name}</h3>{" "}
                <Button
                  class="small no-export"
                  aria-label={`Grow ${name} a hundredfold`}
                  onClick={() => grow(rows)}
                >
                  × 100
                </Button>
              </Belief>
              <Belief knob={pages} unit="pages" edited={edited}>
                <span class="muted">stored in</span>
              </Belief>
              {indexes.map((index) => (
                <Index key={index.name} index={index} edited={edited} />
              ))}
            </div>
          ))}
        </div>
        <p class="note no-export">
          <InputLink to="why-not-index">Why not my index?</InputLink> adds and drops indexes. The switches,
          such as enable_hashjoin, are in <InputLink to="settings">Settings</InputLink>.
        </p>
        <div class="beliefs">{settings.slice(USUAL).map(line)}</div>
      </Scroller>
      <Edits {...changes} />
    </Card>
  );
}

function SettingLine({ knob, edited }: { knob: Knob; edited: string }) {
  const key = settingOf(knob) ?? "";
  const setting = useSession().service(ResolvedSettings).find(key);
  return (
    <Belief knob={knob} unit={setting?.type === "size" ? setting.unit : undefined} edited={edited}>
      <span class="mono" title={setting?.help.replaceAll("`", "")}>
        {key}
      </span>
    </Belief>
  );
}
