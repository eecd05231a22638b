import type { ComponentChildren, JSX } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { useSession } from "../state/hooks";
import { clamp, formatNumber } from "./format";
import { useSize } from "./hooks";

export interface Column {
  title: string;
  /** A CSS width; columns without one share the rest. */
  width?: string;
  right?: boolean;
}

export interface Row {
  cells: ComponentChildren[];
  /** For the `tr`: a role's class, `link(…)` handlers, `onClick`. */
  props?: JSX.IntrinsicElements["tr"];
}

interface VirtualTableProps {
  label: string;
  columns: Column[];
  count: number;
  /** Undefined while that row is being fetched. */
  row: (index: number) => Row | undefined;
  /** Rows that stay in sight under the others. An undefined one keeps its room. */
  footer?: (Row | undefined)[];
  /** Reports the rows in sight, so that only they need fetching. */
  onWindow?: (first: number, count: number) => void;
  /** A row to scroll to whenever this changes. */
  reveal?: number;
  rowHeight?: number;
  /** Below this width the table scrolls sideways. */
  minWidth?: number;
}

/** Browsers cap an element's height; past this, a pixel of scrolling covers more than a pixel of rows. */
const MAX_HEIGHT = 8e6;

/** A table of any length that renders only the rows in sight. It fills the spare room of a column. */
export function VirtualTable(props: VirtualTableProps) {
  const { label, columns, count, row, footer = [], onWindow, reveal, rowHeight = 30, minWidth } = props;
  const ref = useRef<HTMLDivElement>(null);
  const { height } = useSize(ref);
  const [, redraw] = useState({});
  const place = useRef({ top: 0, revealed: "", scrolledTo: 0 }).current;
  const fitting = Math.max(1, Math.floor(height / rowHeight) - 1 - footer.length);
  const lastTop = Math.max(0, count - fitting);
  const travel = Math.min(lastTop * rowHeight, MAX_HEIGHT);
  // Only a change reveals the row, so that scrolling away does not bring it back.
  const wanted = [reveal, fitting, count].join();
  if (reveal !== undefined && wanted !== place.revealed) {
    const isInSight = reveal >= place.top && reveal < place.top + fitting;
    if (!isInSight) place.top = reveal - Math.floor(fitting / 2);
  }
  place.revealed = wanted;
  place.top = clamp(place.top, 0, lastTop);
  const first = place.top;
  const shown = Math.min(fitting, count - first);

  // The scroll bar follows after the paint, since moving it forces a layout.
  useEffect(() => {
    if (!ref.current || reveal === undefined) return;
    ref.current.scrollTop = lastTop && (place.top / lastTop) * travel;
    place.scrolledTo = ref.current.scrollTop;
  }, [wanted]);

  function onScroll(scrollTop: number) {
    if (scrollTop === place.scrolledTo) return;
    place.scrolledTo = scrollTop;
    place.top = travel && Math.round((scrollTop / travel) * lastTop);
    redraw({});
  }

  // A new callback is not a new window.
  useLayoutEffect(() => onWindow?.(first, fitting), [first, fitting]);

  const alignment = (index: number) => (columns[index]?.right ? "right" : undefined);
  const drawRow = ({ cells, props }: Row = { cells: columns.map(() => "") }, key: number, index: number) => (
    <tr key={key} aria-rowindex={index} {...props}>
      {cells.map((cell, column) => (
        <td key={column} class={alignment(column)}>
          {cell}
        </td>
      ))}
    </tr>
  );
  return (
    // biome-ignore lint/a11y/useSemanticElements: it is no form's fieldset
    <div
      ref={ref}
      class="virtual scroller"
      role="group"
      aria-label={label}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: only a focused box scrolls by keyboard
      tabIndex={0}
      onScroll={(event) => onScroll(event.currentTarget.scrollTop)}
    >
      <div style={{ height: `${height + travel}px`, minWidth: minWidth && `${minWidth}px` }}>
        <div class="virtual-window" style={{ height: `${height}px`, "--row": `${rowHeight}px` }}>
          <table aria-label={label} aria-rowcount={count + footer.length + 1}>
            <thead>
              <tr aria-rowindex={1}>
                {columns.map(({ title, width }, index) => (
                  <th key={index} class={alignment(index)} style={{ width }} title={title}>
                    {title}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {Array.from({ length: shown }, (_, offset) =>
                drawRow(row(first + offset), offset, first + offset + 2),
              )}
            </tbody>
            <tfoot class={count > fitting ? "pinned" : undefined}>
              {footer.map((each, offset) => each && drawRow(each, offset, count + offset + 2))}
            </tfoot>
          </table>
        </div>
      </div>
    </div>
  );
}

/**
 * The width of a column that shows `numbers`, in pixels and at least `least`. It only ever widens while the
 * query stays the same, so that it holds still.
 */
export function useNumberWidth(numbers: (number | undefined)[], least: number): string {
  const column = useMemo(() => ({ width: least }), [useSession().planned.value?.scenario.query]);
  for (const number of numbers)
    column.width = Math.max(column.width, formatNumber(number ?? 0).length * 8.6 + 14);
  return `${column.width}px`;
}
