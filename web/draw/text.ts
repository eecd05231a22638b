// Measuring labels, so that layouts can keep them from overlapping.

const context = document.createElement("canvas").getContext("2d");
const widths = new Map<string, number>();
const MEASURED_AT = 100;

export function textWidth(text: string, size: number, bold = false): number {
  const key = (bold ? "b" : "r") + text;
  let width = widths.get(key);
  if (width === undefined && context) {
    if (widths.size > 20_000) widths.clear();
    context.font = `${bold ? 650 : 400} ${MEASURED_AT}px "Planscope Joins", "Planscope Sans", system-ui, sans-serif`;
    width = context.measureText(text).width / MEASURED_AT;
    widths.set(key, width);
  }
  return (width ?? 0) * size;
}

/** The text, cut with an ellipsis if it is wider than `room`. */
export function fitText(text: string, room: number, size: number, bold = false): string {
  const width = textWidth(text, size, bold);
  if (width <= room) return text;
  let length = Math.floor((text.length * room) / width);
  while (length > 1 && textWidth(`${text.slice(0, length)}…`, size, bold) > room) length--;
  return `${text.slice(0, length).trimEnd()}…`;
}

/** The text as at most `limit` lines, broken at spaces. */
export function wrapText(text: string, room: number, size: number, limit: number): string[] {
  const lines: string[] = [];
  for (const word of text.slice(0, 400).split(" ")) {
    const last = lines.at(-1);
    const joins =
      last !== undefined && (lines.length === limit || textWidth(`${last} ${word}`, size) <= room);
    if (joins) lines[lines.length - 1] = `${last} ${word}`;
    else lines.push(word);
  }
  return lines.map((line) => fitText(line, room, size));
}
