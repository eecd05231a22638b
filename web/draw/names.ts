import { textWidth } from "./text";

/** The whole text in lines no wider than `room`, broken at a space, after an underscore or, failing that, anywhere. */
export function breakName(text: string, room: number, size: number, bold = false): string[] {
  const fits = (line: string) => textWidth(line.trimEnd(), size, bold) <= room;
  const lines: string[] = [];
  let line = "";
  for (const piece of text.split(/(?<=[ _])/).flatMap((word) => (fits(word) ? [word] : [...word]))) {
    if (line && !fits(line + piece)) {
      lines.push(line.trimEnd());
      line = "";
    }
    line += piece;
  }
  return [...lines, line];
}
