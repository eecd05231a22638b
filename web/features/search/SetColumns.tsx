// Sets of tables in a table of their own: a named column for each table, and a dot where a set holds it.

import { breakName } from "../../draw/names";
import { textWidth } from "../../draw/text";
import { useLinks } from "../../state/links";
import { clamp, classes, type Role, roleClass } from "../../ui/format";
import { NO_TAB_STOP, pressable } from "../../ui/hooks";

const TYPE = 12;
/** The height of a line of a name, and so the least width of a column. */
const LINE = 15;
const WIDEST_COLUMN = 24;
/** A name that reads upwards takes another line beyond this length (px), or the next if a word needs it. */
const [TALL_NAME, TALLEST_NAME] = [70, 94];
/** Sets a name of several lines apart from its neighbours. */
const APART = 8;
const DOTS_HEIGHT = 14;

export interface SetLayout {
  /** The names read from left to right, not upwards. */
  isLevel: boolean;
  width: number;
  height: number;
  columns: { alias: string; lines: string[]; x: number; width: number }[];
}

/** The layout is wider than `room` only if it cannot be narrower. */
export function layOutSets(aliases: string[], room: number): SetLayout {
  const sum = (widths: number[]) => widths.reduce((total, width) => total + width, 0);
  const levelWidths = aliases.map((alias) => Math.max(WIDEST_COLUMN, textWidth(alias, TYPE, true) + 8));
  const isLevel = sum(levelWidths) <= room;
  const words = aliases.flatMap((alias) => alias.split(/(?<=[_ ])/));
  const tall = clamp(Math.max(...words.map((word) => textWidth(word, TYPE, true))), TALL_NAME, TALLEST_NAME);
  const names = aliases.map((alias) => (isLevel ? [alias] : breakName(alias, tall, TYPE, true)));
  const least = names.map((lines) => LINE * lines.length + (lines.length > 1 ? APART : 0));
  const spacing = clamp((room - sum(least)) / aliases.length, 0, WIDEST_COLUMN - LINE);
  const widths = isLevel ? levelWidths : least.map((width) => width + spacing);
  const columns = widths.map((width, index) => ({
    alias: aliases[index] ?? "",
    lines: names[index] ?? [],
    x: sum(widths.slice(0, index)) + width / 2,
    width,
  }));
  const longest = Math.max(...names.flat().map((line) => textWidth(line, TYPE, true)));
  return {
    isLevel,
    columns,
    width: Math.floor(sum(widths)),
    height: isLevel ? 22 : Math.max(22, Math.ceil(longest) + 6),
  };
}

/** Some of a set's tables, by position, and the colour of their dots. */
export interface SetPart {
  relations: number[];
  role?: Role;
}

interface SetNamesProps {
  layout: SetLayout;
  parts: SetPart[];
  /** Aliases that are searched for. With `onPick`, each name is a button. */
  picked?: string[];
  onPick?: (alias: string) => void;
}

export function SetNames({ layout, parts, picked = [], onPick }: SetNamesProps) {
  const links = useLinks();
  const { isLevel, width, height, columns } = layout;
  return (
    // biome-ignore lint/a11y/useSemanticElements: a drawing is no fieldset
    <svg class="set-names" role="group" aria-label="Tables" width={width} height={height}>
      {columns.map(({ alias, lines, x, width }, index) => {
        const role = parts.find(({ relations }) => relations.includes(index))?.role;
        return (
          <g
            key={index}
            {...NO_TAB_STOP}
            {...links.props({ relations: [alias] }, roleClass(role), picked.includes(alias) && "picked")}
            {...pressable(`Sets with ${alias}`, onPick && (() => onPick(alias)), picked.includes(alias))}
          >
            <rect x={x - width / 2} width={width} height={height} rx={4} />
            {lines.map((line, at) => {
              const across = x + LINE * (at - (lines.length - 1) / 2) + 4;
              return isLevel ? (
                <text key={at} x={x} y={height - 6} text-anchor="middle">
                  {line}
                </text>
              ) : (
                <text key={at} transform={`translate(${across} ${height - 3}) rotate(-90)`}>
                  {line}
                </text>
              );
            })}
          </g>
        );
      })}
    </svg>
  );
}

export function SetDots({ layout, parts, label }: { layout: SetLayout; parts: SetPart[]; label: string }) {
  const dots = (columns: SetLayout["columns"]) =>
    columns.map(({ x }) => `M${x} ${DOTS_HEIGHT / 2}h0`).join("");
  return (
    <svg class="set-dots" width={layout.width} height={DOTS_HEIGHT} role="img" aria-label={label}>
      <path d={dots(layout.columns)} />
      {parts.map(({ relations, role }, index) => (
        <path
          key={index}
          class={classes("held", role && `as-${role}`)}
          d={dots(relations.flatMap((relation) => layout.columns[relation] ?? []))}
        />
      ))}
    </svg>
  );
}
