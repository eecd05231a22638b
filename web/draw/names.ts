import { textWidth } from "./text";

/** The whole text in lines no wider than `room`, broken at a space, after an underscore or, failing that, anywhere. */
export function breakName(text: string, room: number, size: number, bold = false): string[] {
  const fits = (line: string) => textWidth(line.trimEnd(), size, bold) <= room;
  const lines: string[] = [];
  let line = "";
  const breakAt = (where: RegExp) => (piece: string) => (fits(piece) ? [piece] : piece.split(where));
  const pieces = [text]
    .flatMap(breakAt(/(?<= )/))
    .flatMap(breakAt(/(?<=_)/))
    .flatMap(breakAt(/(?:)/u));
  for (const piece of pieces) {
    if (line && !fits(line + piece)) {
      lines.push(line.trimEnd());
      line = "";
    }
    line += piece;
  }
  return [...lines, line];
}
