import { useComputed } from "@preact/signals";
import type { StoredIndex } from "../../generated";
import { useRun, useSession } from "../../state/hooks";
import { Card, Scroller } from "../../ui/Card";
import { classes } from "../../ui/format";
import { InputLink } from "../../ui/InputLink";
import { Setting } from "../../ui/Setting";
import { Belief } from "./Belief";
import { editedNumbers, isAmong, useChanges } from "./changes";
import { Edits } from "./Edits";
import { useEditor } from "./editor";
import { KnobNumber } from "./KnobNumber";

const CONVENTIONS = {
  "search.interestingOrders": "Keep interesting orders",
  "cost.descendIndex": "Pay to descend an index",
  "cost.materializeInner": "Materialize a loop's inner table",
  "cost.mergeLastPass": "Merge during the last sort pass",
};

/** What page costs are made of: the buffer, each table's pages, and each index's shape. */
export function Storage() {
  const session = useSession();
  const storage = useRun("storage").value;
  const isBroken = useComputed(() => !!session.error.value).value;
  const changes = useChanges();
  const edited = editedNumbers(changes);
  return (
    <Card title="Pages and indexes" class="inputs">
      <Scroller class={classes("inputs-list", isBroken && "stale")} label="Tables and their indexes">
        <p class="note no-export">
          A plan costs the disk pages that it reads and writes. Drag a number, or click it and type.
        </p>
        {storage && (
          <div class="beliefs">
            <Belief knob={{ ...storage.bufferPages, label: "buffer pages" }} unit="pages" edited={edited}>
              <h3>The buffer holds</h3>
            </Belief>
          </div>
        )}
        <div class="beliefs-grid">
          {storage?.tables.map(({ name, pages, indexes }) => (
            <div key={name} class="beliefs">
              <Belief knob={pages} unit="pages" edited={edited}>
                <h3>{name}</h3>
              </Belief>
              {indexes.map((index) => (
                <Index key={index.name} index={index} edited={edited} />
              ))}
            </div>
          ))}
        </div>
        <p class="note no-export">
          To add an index, write CREATE INDEX in <InputLink to="schema">the schema</InputLink>.
        </p>
        <div class="beliefs conventions">
          <h3>Where textbooks differ</h3>
          {Object.entries(CONVENTIONS).map(([key, text]) => (
            <label key={key}>
              <Setting name={key} /> {text}
            </label>
          ))}
          <span>Join methods to try</span>
          <Setting name="cost.joinMethods" />
        </div>
      </Scroller>
      <Edits {...changes} />
    </Card>
  );
}

export function Index({ index, edited }: { index: StoredIndex; edited: string }) {
  const editor = useEditor();
  const { name, columns, height, leaves, clustered } = index;
  // PostgreSQL measures how nearly it is.
  const isClustered = clustered.value >= 0.5;
  return (
    <div class="stored-index">
      <Belief knob={leaves} unit="leaves" edited={edited}>
        <span title={name}>
          Index {columns.length > 0 && "on"} <span class="mono">{columns.join(", ") || name}</span>
        </span>
      </Belief>
      <div class="belief">
        <label title="The table is stored in this index's order">
          <input
            type="checkbox"
            aria-label={clustered.label}
            checked={isClustered}
            onChange={() => editor.set({ parameter: clustered.parameter, value: Number(!isClustered) })}
          />
          <span class="muted">clustered</span>
        </label>
        <span class="belief-value" title="The levels above the leaves">
          <KnobNumber knob={height} edited={isAmong(edited, height)} />
          <span class="belief-unit">{height.value === 1 ? "level" : "levels"}</span>
        </span>
      </div>
    </div>
  );
}
