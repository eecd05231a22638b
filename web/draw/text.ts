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

/** As `textWidth`, with every digit as wide as the widest. A number that changes is then seldom measured again. */
export const numberWidth = (text: string, size: number, bold = false) =>
  textWidth(text.replace(/\d/g, "4"), size, bold);

/** A word that is far wider than a line, in pieces that are not. */
function breakWord(word: string, room: number, size: number, bold: boolean): string[] {
  const pieces = Math.floor(numberWidth(word, size, bold) / Math.max(room, 130));
  if (pieces < 2) return [word];
  return word.match(new RegExp(`.{1,${Math.ceil(word.length / (pieces + 1))}}`, "gsu")) ?? [word];
}

/** The conditions of a conjunction or the members of a list. A line reads best if it ends between them. */
export const phrasesOf = (text: string) => text.split(/ (?=AND )|(?<=[,;]) /);

/** The whole text, broken into lines between phrases or, where a phrase is too long, at spaces. */
export function wrapText(text: string, room: number, size: number, bold = false): string[] {
  const fits = (line: string) => numberWidth(line, size, bold) <= room;
  if (fits(text)) return text ? [text] : [];
  const pieces = phrasesOf(text).flatMap((phrase) =>
    fits(phrase) ? [phrase] : phrase.split(/\s+/).flatMap((word) => breakWord(word, room, size, bold)),
  );
  const lines: string[] = [];
  for (const piece of pieces) {
    const last = lines.at(-1);
    // An operator's symbol stays with its first word.
    if (last !== undefined && (last.length < 2 || fits(`${last} ${piece}`)))
      lines[lines.length - 1] = `${last} ${piece}`;
    else lines.push(piece);
  }
  return lines;
}
