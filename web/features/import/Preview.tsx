// How a file of rows was read, and the controls that change it.

import type { ColumnPreview, CsvOptions } from "../../generated";
import { type LoadedFile, library } from "../../state/files/library";
import { useSession } from "../../state/hooks";
import { Checkbox } from "../../ui/controls";
import { Opener } from "./opener";

/** The questions whose answers have no other control, each as the statement that a yes makes. */
const ANSWERS = [
  ["dayFirst", "Dates have the day first"],
  ["decimalComma", "Numbers have a decimal comma"],
  ["totals", "Keep rows that look like totals"],
] as const;

function TypeChoice({
  column,
  types,
  onChoose,
}: {
  column: ColumnPreview;
  types: string[];
  onChoose: (type: string) => void;
}) {
  return (
    <select
      class="small"
      aria-label={column.name}
      value={column.type}
      onChange={({ currentTarget }) => {
        const chosen = currentTarget.value;
        // It shows the new type once the file has loaded as it.
        currentTarget.value = column.type;
        onChoose(chosen);
      }}
    >
      {[...new Set([column.type, ...types])].map((type) => (
        <option key={type}>{type}</option>
      ))}
    </select>
  );
}

function Value({ value }: { value: string | null }) {
  if (value) return <code>{value}</code>;
  return <span class="note">{value === null ? "NULL" : "empty text"}</span>;
}

/** A line for each column: its name, its type and its first values. */
export function Preview({ file: { id, name, options, report } }: { file: LoadedFile }) {
  const opener = useSession().service(Opener);
  const change = (more: CsvOptions) =>
    void opener.attempt(() => library.setOptions(id, { ...options, ...more }));
  // With other lines as its rows, the types that were chosen no longer apply.
  const reread = (more: CsvOptions) => change({ ...more, types: {}, earlierTypes: {} });
  const answered = ANSWERS.filter(([option]) => typeof options[option] === "boolean");
  return (
    <>
      <table class="file-preview" aria-label={`The first values of ${name}`}>
        <tbody>
          {report.preview.map((column) => (
            <tr key={column.name}>
              <th class="mono" scope="row">
                {column.name}
              </th>
              <td class="file-type">
                {report.isInferred ? (
                  <TypeChoice
                    column={column}
                    types={report.typeChoices}
                    onChoose={(type) => change({ types: { ...options.types, [column.name]: type } })}
                  />
                ) : (
                  column.type
                )}
              </td>
              <td>
                <div class="file-values">
                  {column.values.map((value, row) => (
                    <Value key={row} value={value} />
                  ))}
                </div>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {answered.length > 0 && (
        <div class="row">
          {answered.map(([option, statement]) => (
            <Checkbox
              key={option}
              class="note"
              checked={options[option]}
              onChange={(yes) => change({ [option]: yes })}
            >
              {statement}
            </Checkbox>
          ))}
        </div>
      )}
      {report.isInferred && (
        <div class="row">
          <Checkbox class="note" checked={report.hasHeader} onChange={(header) => reread({ header })}>
            The first row names the columns
          </Checkbox>
          <Checkbox
            class="note"
            checked={options.remarks === true}
            onChange={(yes) => reread({ remarks: yes || undefined })}
          >
            Keep lines that look like titles or units
          </Checkbox>
        </div>
      )}
    </>
  );
}
