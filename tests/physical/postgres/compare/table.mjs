/** Rows of cells as lines of text, with the first column to the left and the others to the right. */
export function aligned(rows) {
  const cells = rows.map((row) => row.map((cell) => String(cell ?? "")));
  const widths = cells[0].map((_, i) => Math.max(...cells.map((row) => row[i].length)));
  const pad = (cell, i) => (i === 0 ? cell.padEnd(widths[i]) : cell.padStart(widths[i]));
  return cells.map((row) => row.map(pad).join("  ").trimEnd()).join("\n");
}
