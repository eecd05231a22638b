// A plan that is shown as a list, for LaTeX documents.

import { nameTables, rowsLabel } from "../../draw/tree-node";
import type { Row } from "../../draw/tree-rows";
import { escapeLatex, fitted } from "./latex";

/** In points, at `\footnotesize`. */
const [INDENT, LINE, TEXT_WIDTH, BAR] = [11, 10, 300, 40];
const LINE_LENGTH = /\S.{0,56}(?=\s|$)|\S+/g;

/** The title with what is folded into it, and then the details, a line at a time. */
function linesOf({ item: { node }, folded, side }: Row): string[] {
  const branches = folded.map((branch) => `with ${nameTables(branch)} (${rowsLabel(branch.node)})`);
  const details = node.brief?.more ? [node.brief.text, `+ ${node.brief.more}`] : (node.details ?? []);
  const words = [...branches, ...details, side, node.note].filter(Boolean).join(" ");
  const [title, rest] = [node.title, words].map((text) => (text.match(LINE_LENGTH) ?? []).map(escapeLatex));
  const lines = title?.map((line) => `\\textbf{${line}}`) ?? [];
  if (node.title.length + words.length < 56) return [[...lines, ...(rest ?? [])].join(" ")];
  return [...lines, ...(rest ?? [])];
}

/** Needs only `\usepackage{tikz}`. */
export function listToTikz(rows: Row[]): string {
  const magnitude = ({ item }: Row) => Math.log1p(item.node.rows ?? 0);
  const largest = Math.max(1, ...rows.map(magnitude));
  let y = 0;
  const drawn = rows.flatMap((row, index) => {
    const [x, top, lines] = [row.depth * INDENT, y, linesOf(row)];
    y -= LINE * lines.length + 4;
    const parent = rows.findIndex(({ item }) => item.children.includes(row.item));
    const bar = ((BAR * magnitude(row)) / largest).toFixed(1);
    return [
      `  \\node[dot] (n${index}) at (${x}, ${top}) {};`,
      ...(parent < 0 ? [] : [`  \\draw (n${parent}) ${row.tie === "branch" ? "|-" : "--"} (n${index});`]),
      ...lines.map(
        (line, offset) => `  \\node[right] at (${x + 2}, ${top - offset * LINE}) {\\strut ${line}};`,
      ),
      `  \\fill[gray] (${TEXT_WIDTH}, ${top - 2}) rectangle ++(${bar}, 4);`,
      `  \\node[right] at (${TEXT_WIDTH + BAR}, ${top}) {\\strut ${escapeLatex(rowsLabel(row.item.node))}};`,
    ];
  });
  const styles = "x=1pt, y=1pt, font=\\footnotesize, dot/.style={draw, circle, inner sep=1.2pt}";
  return `% Needs \\usepackage{tikz}\n${fitted([`\\begin{tikzpicture}[${styles}]`, ...drawn, "\\end{tikzpicture}"])}`;
}
