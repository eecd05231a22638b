import { Fragment } from "preact";
import type { Knob } from "../../generated";
import { useRun } from "../../state/hooks";
import { Card } from "../../ui/Card";
import { DragNumber } from "../../ui/Num";
import { Setting } from "../../ui/Setting";
import { Table } from "../../ui/Table";
import { useEditor } from "./editor";

const CONVENTIONS = {
  "search.interestingOrders": "keep interesting orders",
  "cost.descendIndex": "pay to descend an index",
  "cost.materializeInner": "materialize a loop's inner table",
  "cost.mergeLastPass": "merge during the last sort pass",
};

function Count({ knob: { parameter, label, value, limits }, step }: { knob: Knob; step?: number }) {
  const { set } = useEditor();
  return (
    <DragNumber
      integer
      {...{ label, value, step }}
      min={limits[0]}
      max={limits[1]}
      onChange={(value) => set({ parameter, value })}
    />
  );
}

/** What page costs are made of: the buffer, each table's pages, and each index's shape. */
export function Storage() {
  const { set } = useEditor();
  const storage = useRun("storage").value;
  if (!storage) return <Card title="Pages and indexes" />;
  return (
    <Card title="Pages and indexes" hint="drag any number" class="storage">
      <Table label="Pages and indexes" columns={["", "pages", "height", "clustered"]} right={[1, 2, 3]}>
        <tr>
          <th>buffer</th>
          <td class="right">
            <Count knob={{ ...storage.bufferPages, label: "buffer pages" }} />
          </td>
          <td colSpan={2} />
        </tr>
        {storage.tables.map(({ name, pages, indexes }) => (
          <Fragment key={name}>
            <tr>
              <th>{name}</th>
              <td class="right">
                <Count knob={pages} />
              </td>
              <td colSpan={2} />
            </tr>
            {indexes.map(({ name, columns, height, leaves, clustered }) => (
              <tr key={name}>
                <td class="index" title={`The index ${name}; its pages are its leaves`}>
                  leaves on {columns.join(", ")}
                </td>
                <td class="right">
                  <Count knob={leaves} />
                </td>
                <td class="right">
                  <Count knob={height} step={1} />
                </td>
                <td class="right">
                  <input
                    type="checkbox"
                    aria-label={clustered.label}
                    checked={clustered.value === 1}
                    onChange={() => set({ parameter: clustered.parameter, value: 1 - clustered.value })}
                  />
                </td>
              </tr>
            ))}
          </Fragment>
        ))}
      </Table>
      <p class="note">CREATE INDEX in the schema adds an index.</p>
      {Object.entries(CONVENTIONS).map(([key, text]) => (
        <label key={key}>
          <Setting name={key} /> {text}
        </label>
      ))}
      <label>
        joins <Setting name="cost.joinMethods" />
      </label>
    </Card>
  );
}
