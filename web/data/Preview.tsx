// How a file of rows was read, and the controls that change it.

import type { TableView } from "../generated";
import { useSession } from "../state/hooks";
import { type LoadedFile, library } from "./library";
import { Opener } from "./opener";

const TYPES = ["TEXT", "INTEGER", "BIGINT", "DECIMAL(18,2)", "DOUBLE", "DATE", "TIMESTAMP", "BOOLEAN"];

export function Preview({ file: { id, options, report }, table }: { file: LoadedFile; table: TableView }) {
  const opener = useSession().service(Opener);
  const change = (more: LoadedFile["options"]) =>
    opener.attempt(() => library.setOptions(id, { ...options, ...more }));
  return (
    <>
      <div class="data-columns">
        {table.columns.map((column) => (
          <label key={column.name}>
            <span class="clip mono" title={column.name}>
              {column.name}
            </span>
            <select
              class="small"
              value={column.type}
              onChange={({ currentTarget }) => {
                const chosen = currentTarget.value;
                // It shows the new type once the file has loaded as it.
                currentTarget.value = column.type;
                void change({ types: { ...options.types, [column.name]: chosen } });
              }}
            >
              {[...new Set([column.type, ...TYPES])].map((type) => (
                <option key={type}>{type}</option>
              ))}
            </select>
          </label>
        ))}
      </div>
      <label class="note">
        <input
          type="checkbox"
          checked={report.hasHeader}
          onChange={() => change({ header: !report.hasHeader, types: {} })}
        />
        The first row names the columns
      </label>
    </>
  );
}
