import type { ComponentChildren, JSX } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { numberWidth } from "../draw/text";
import { useSession } from "../state/hooks";
import { clamp, classes, formatNumber } from "./format";
import { useSize } from "./hooks";

export interface Column {
  title: string;
  /** In place of the title, where that is more than text. */
  head?: ComponentChildren;
  sorted?: "ascending" | "descending";
  /** A CSS width; columns without one share the rest. */
  width?: string;
  right?: boolean;
  /** One of the last columns, each of a width in pixels, which stay in sight while the others scroll sideways. */
  sticky?: boolean;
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
  /** Rows that keep to the top or the bottom edge, where they would scroll out of sight. */
  pinned?: number[];
  /** Rows that stay in sight under the others. An undefined one keeps its room. */
  footer?: (Row | undefined)[];
  /** Reports the rows in sight, so that only they need fetching. */
  onWindow?: (first: number, count: number) => void;
  /** A row to scroll to whenever this changes. */
  reveal?: number;
  /** Likewise sideways: a distance from the left edge, in pixels. */
  revealAcross?: number;
  /** Whenever this changes the rows are others, and the table goes back to the first. */
  listing?: string;
  rowHeight?: number;
  headHeight?: number;
  /** Below this width the table scrolls sideways. */
  minWidth?: number;
}

/** Browsers cap an element's height; past this, a pixel of scrolling covers more than a pixel of rows. */
const MAX_HEIGHT = 8e6;

/** Sticky columns must leave this much (px) for the others, or the first of them scroll too. */
const LEAST_SCROLLED = 110;

/** The pinned rows, and as many from `top` on as leave room for them. */
function rowsInSight(top: number, fitting: number, count: number, pinned: number[]): number[] {
  const rows = new Set(pinned);
  for (let row = top; row < count && rows.size < fitting; row++) rows.add(row);
  return [...rows].sort((a, b) => a - b);
}

/** The top at which the last row comes into sight. Pinned rows above it take some of the room. */
function lastTopOf(fitting: number, count: number, pinned: number[]): number {
  let top = Math.max(0, count - fitting);
  while (top < count - 1 && count - top + pinned.filter((row) => row < top).length > fitting) top++;
  return top;
}

/** A table of any length that renders only the rows in sight. It fills the spare room of a column. */
export function VirtualTable(props: VirtualTableProps) {
  const {
    label,
    columns,
    count,
    row,
    footer = [],
    onWindow,
    reveal,
    revealAcross,
    listing,
    minWidth,
  } = props;
  const { rowHeight = 30, headHeight = rowHeight } = props;
  const ref = useRef<HTMLDivElement>(null);
  const { width, height } = useSize(ref);
  const [, redraw] = useState({});
  const place = useRef({ top: 0, revealed: "", listing, scrolledTo: 0 }).current;
  const fitting = Math.max(1, Math.floor((height - headHeight - 1) / rowHeight) - footer.length);
  const pinned = [...new Set(props.pinned)].slice(0, count > fitting ? fitting - 1 : fitting);
  const lastTop = lastTopOf(fitting, count, pinned);
  const travel = Math.min(lastTop * rowHeight, MAX_HEIGHT);
  if (listing !== place.listing) Object.assign(place, { listing, top: 0 });
  // Only a change reveals the row, so that scrolling away does not bring it back.
  const wanted = [reveal, fitting, count, listing].join();
  if (reveal !== undefined && wanted !== place.revealed && height > 0) {
    const others = pinned.filter((each) => each !== reveal);
    const isInSight = rowsInSight(place.top, fitting, count, others).includes(reveal);
    if (!isInSight) place.top = reveal - Math.floor((fitting - others.length) / 2);
  }
  if (height > 0) place.revealed = wanted;
  place.top = clamp(place.top, 0, lastTop);
  const first = place.top;
  const rows = rowsInSight(first, fitting, count, pinned);

  const stickyWidthFrom = (index: number) =>
    columns
      .slice(index)
      .reduce((sum, each) => sum + (each.sticky ? Number.parseFloat(each.width ?? "") : 0), 0);
  const sticking = columns.map(
    ({ sticky }, index) =>
      sticky && (minWidth ?? 0) > width && width - stickyWidthFrom(index) >= LEAST_SCROLLED,
  );
  const sticks = sticking.includes(true);
  const scrolledWidth = width - stickyWidthFrom(sticking.indexOf(true));

  useEffect(() => {
    if (!ref.current || revealAcross === undefined || !sticks) return;
    const x = revealAcross - ref.current.scrollLeft;
    if (x < 10 || x > scrolledWidth - 10) ref.current.scrollLeft = revealAcross - scrolledWidth / 2;
  }, [revealAcross, sticks, scrolledWidth]);

  // The scroll bar follows after the paint, since moving it forces a layout.
  useEffect(() => {
    if (!ref.current || (reveal === undefined && listing === undefined)) return;
    ref.current.scrollTop = lastTop && (place.top / lastTop) * travel;
    place.scrolledTo = ref.current.scrollTop;
  }, [wanted]);

  function onScroll(scrollTop: number) {
    if (scrollTop === place.scrolledTo) return;
    place.scrolledTo = scrollTop;
    place.top = travel && Math.round((scrollTop / travel) * lastTop);
    redraw({});
  }

  // Another row has come under a resting pointer, so what the last one lit must go dark.
  const { hover } = useSession();
  useEffect(() => {
    if (hover.peek() && ref.current?.querySelector("tbody:hover")) hover.value = undefined;
  }, [rows.join()]);

  // A new callback is not a new window.
  useLayoutEffect(() => onWindow?.(first, fitting), [first, fitting]);

  const cellProps = columns.map(({ right }, index) => ({
    class: classes(right && "right", sticking[index] && "sticky") || undefined,
    style: sticking[index] ? { right: `${stickyWidthFrom(index + 1)}px` } : undefined,
  }));
  const drawRow = ({ cells, props }: Row = { cells: columns.map(() => "") }, key: number, index: number) => (
    <tr
      key={key}
      aria-rowindex={index + 2}
      data-after-gap={(key > 0 && index < count && rows[key - 1] !== index - 1) || undefined}
      {...props}
    >
      {cells.map((cell, column) => (
        <td key={column} {...cellProps[column]}>
          {cell}
        </td>
      ))}
    </tr>
  );
  const table = (
    // biome-ignore lint/a11y/useSemanticElements: it is no form's fieldset
    <div
      ref={ref}
      class="virtual scroller"
      style={{ "--height": `${height}px` }}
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
              <tr aria-rowindex={1} style={{ height: `${headHeight}px` }}>
                {columns.map(({ title, head, sorted, width }, index) => (
                  <th
                    key={index}
                    class={cellProps[index]?.class}
                    style={{ width, ...cellProps[index]?.style }}
                    aria-sort={sorted}
                  >
                    {head ?? title}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>{rows.map((index, key) => drawRow(row(index), key, index))}</tbody>
            <tfoot class={count > fitting ? "pinned" : undefined}>
              {footer.map((each, offset) => each && drawRow(each, offset, count + offset))}
            </tfoot>
          </table>
        </div>
      </div>
    </div>
  );
  return (
    <>
      {table}
      {rows.length < count && (
        <p class="note virtual-rest">
          {rows.length} of {formatNumber(count)} rows are shown.
        </p>
      )}
    </>
  );
}

const usualWidth = (number: number) => numberWidth(formatNumber(number), 14, true) + 16;

/**
 * The width of a column that shows `numbers`, in pixels and at least `least`. It only ever widens while the
 * query stays the same, so that it holds still.
 */
export function useNumberWidth(numbers: (number | undefined)[], least: number, widthOf = usualWidth): string {
  const column = useMemo(() => ({ width: least }), [useSession().planned.value?.scenario.query]);
  for (const number of numbers) column.width = Math.max(column.width, Math.ceil(widthOf(number ?? 0)));
  return `${column.width}px`;
}
