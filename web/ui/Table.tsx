import type { ComponentChildren, Ref } from "preact";

interface TableProps {
  label?: string;
  /** The columns' titles. An empty one heads the rows' own titles. */
  columns: string[];
  /** The places of the columns that hold numbers, which are aligned right. */
  right?: number[];
  class?: string;
  tableRef?: Ref<HTMLTableElement>;
  /** The rows. */
  children: ComponentChildren;
}

/** A table that is short enough to render whole. */
export function Table({ label, columns, right = [], class: style, tableRef, children }: TableProps) {
  return (
    <table ref={tableRef} class={style} aria-label={label}>
      <thead>
        <tr>
          {columns.map((title, index) => (
            <th key={index} class={right.includes(index) ? "right" : undefined}>
              {title}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>{children}</tbody>
    </table>
  );
}
