// A problem as an exercise sheet prints it: rows, and the selectivity of each edge.

import { useSession } from "../../state/hooks";
import { formatExact, parseNumber } from "../../ui/format";
import { IconButton } from "../../ui/Icon";
import { type Row, VirtualTable } from "../../ui/VirtualTable";
import { namesAt, Sketch } from "./sketch";

interface FieldProps {
  label: string;
  value: string;
  /** Returns what is wrong with the text, if anything. */
  onText: (text: string) => string | undefined;
}

function Field({ label, value, onText }: FieldProps) {
  function onChange({ currentTarget: input }: { currentTarget: HTMLInputElement }) {
    input.setCustomValidity(onText(input.value.trim()) ?? "");
    input.reportValidity();
  }
  return (
    <input
      key={value}
      class="small sandbox-field"
      aria-label={label}
      defaultValue={value}
      onChange={onChange}
    />
  );
}

/** Sheets write selectivities as fractions. */
function parseFraction(text: string): number {
  const [top = "", bottom = "1", ...more] = text.split("/");
  return more.length > 0 ? Number.NaN : parseNumber(top) / parseNumber(bottom);
}

export function SandboxTables() {
  const sketch = useSession().service(Sketch);
  const { relations, edges } = sketch.graph.value;
  const { names } = sketch;

  function relationRow(index: number): Row {
    const name = names[index] ?? "";
    function rename(to: string) {
      if (to === "" || names.some((other) => other !== name && other.toLowerCase() === to.toLowerCase()))
        return "Each relation needs a name of its own.";
      sketch.rename(name, to);
    }
    function setRows(text: string) {
      const rows = parseNumber(text);
      if (!(rows >= 0 && Number.isFinite(rows)))
        return "Rows are a number of at least 0, such as 1,200 or 5k.";
      sketch.setRows(name, rows);
    }
    return {
      cells: [
        <Field key="name" label={`Name of ${name}`} value={name} onText={rename} />,
        <Field
          key="rows"
          label={`Rows of ${name}`}
          value={formatExact(relations[name] ?? 0)}
          onText={setRows}
        />,
        <IconButton
          key="remove"
          icon="close"
          label={`Remove ${name}`}
          disabled={names.length === 1}
          onClick={() => sketch.rename(name)}
        />,
      ],
    };
  }

  function edgeRow(index: number): Row {
    const { between = [], selectivity = 0 } = edges[index] ?? {};
    const title = between.map((end) => namesAt(end).join(", ")).join(" – ");
    function setSelectivity(text: string) {
      const value = parseFraction(text);
      if (!(value >= 0 && value <= 1)) return "A selectivity is from 0 to 1, such as 0.01 or 1/100.";
      sketch.setEdge(index, value);
    }
    return {
      cells: [
        title,
        <Field
          key="selectivity"
          label={`Selectivity of ${title}`}
          value={formatExact(selectivity)}
          onText={setSelectivity}
        />,
        <IconButton
          key="remove"
          icon="close"
          label={`Remove ${title}`}
          onClick={() => sketch.setEdge(index)}
        />,
      ],
    };
  }

  const remove = { title: "remove", width: "62px" };
  return (
    <div class="sandbox-sheet">
      <VirtualTable
        label="Relations"
        columns={[{ title: "relation" }, { title: "rows" }, remove]}
        count={names.length}
        row={relationRow}
        rowHeight={34}
      />
      <VirtualTable
        label="Edges"
        columns={[{ title: "edge" }, { title: "selectivity" }, remove]}
        count={edges.length}
        row={edgeRow}
        rowHeight={34}
      />
    </div>
  );
}
