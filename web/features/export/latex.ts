// Plans and tables for LaTeX documents.

import type { TreeNode } from "../../draw/Tree";
import { type Box, layoutTree } from "../../draw/tree-layout";
import { rowsLabel } from "../../draw/tree-node";
import { formatNumber, formatRowCount } from "../../ui/format";

const SPELLINGS: Record<string, string> = {
  "\\": "\\textbackslash{}",
  "~": "\\textasciitilde{}",
  "^": "\\textasciicircum{}",
  "<": "\\textless{}",
  ">": "\\textgreater{}",
  "|": "\\textbar{}",
  "[": "{[}",
  "]": "{]}",
  "*": "{*}",
  "-": "{-}",
  "'": "\\textquotesingle{}",
  '"': '\\texttt{"}',
  "`": "\\textasciigrave{}",
  "\n": " ",
  "…": "\\ldots{}",
  "⋈": "$\\bowtie$",
  "⟕": "$\\bowtie_{\\mathrm{left}}$",
  "⟖": "$\\bowtie_{\\mathrm{right}}$",
  "⟗": "$\\bowtie_{\\mathrm{full}}$",
  "⋉": "$\\bowtie_{\\mathrm{semi}}$",
  "⋊": "$\\bowtie_{\\mathrm{semi}}$",
  "▷": "$\\triangleright$",
  σ: "$\\sigma$",
  "·": "$\\cdot$",
  "→": "$\\rightarrow$",
  "×": "$\\times$",
  "≤": "$\\le$",
  "≥": "$\\ge$",
  "≠": "$\\ne$",
  "−": "$-$",
  ...Object.fromEntries([..."#$%&_{}"].map((special) => [special, `\\${special}`])),
};

export const escapeLatex = (text: string) =>
  Array.from(text, (character) => SPELLINGS[character] ?? character)
    .join("")
    .replace(/[⁻⁰¹²³⁴-⁹]+/g, (power) => `$^{${power.normalize("NFKC").replace("−", "-")}}$`);

/** Scales what would not fit the page down to it. */
export const fitted = (lines: string[]) =>
  [
    "\\noindent\\resizebox*{!}{\\ifdim\\totalheight>.9\\textheight.9\\textheight\\else\\totalheight\\fi}{%",
    "\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%",
    `${lines.join("\n")}}}\n`,
  ].join("\n");

interface TikzBox extends Box<TikzBox> {
  node: TreeNode;
  lines: string[];
}

/** In points, at `\footnotesize`. */
const [CHARACTER, LINE, LINE_LENGTH] = [4.8, 9.5, 34];

/** The root has no edge above it to carry its rows, so they come as its `count`. */
function measure(node: TreeNode, count = ""): TikzBox {
  const wrapped = [...(node.details ?? []), node.note ?? "", count].flatMap(
    (text) => text.match(new RegExp(`\\S.{0,${LINE_LENGTH}}(?=\\s|$)|\\S+`, "g")) ?? [],
  );
  const lines = [node.title, ...wrapped];
  const width = CHARACTER * Math.max(...lines.map((line) => line.length)) + 10;
  return {
    node,
    lines,
    width,
    height: LINE * lines.length + 8,
    margin: 0,
    children: node.children.map((child) => measure(child)),
  };
}

/** Needs only `\usepackage{tikz}`. */
export function toTikz(root: TreeNode): string {
  const { places } = layoutTree(measure(root, rowsLabel(root)), { x: 12, y: 24 });
  const names = new Map(places.map(({ box }, index) => [box, `n${index}`]));
  const nodes = places.map(({ box, x, y }) => {
    const [title, ...details] = box.lines.map(escapeLatex);
    const style = box.node.role === "dropped" ? "operator, dashed" : "operator";
    return `  \\node[${style}] (${names.get(box)}) at (${x.toFixed(1)}, ${-y.toFixed(1)}) {${[`\\textbf{${title}}`, ...details].join(" \\\\ ")}};`;
  });
  const edges = places.flatMap(({ box, parent }) => {
    const label = rowsLabel(box.node, formatRowCount);
    const rows = label && `node[rows] {${escapeLatex(label)}} `;
    return parent ? [`  \\draw (${names.get(parent)}.south) -- ${rows}(${names.get(box)}.north);`] : [];
  });
  const styles =
    "x=1pt, y=1pt,\n  operator/.style={draw, rounded corners, align=center, font=\\footnotesize},\n  rows/.style={fill=white, inner sep=1pt, font=\\scriptsize}";
  const picture = [`\\begin{tikzpicture}[${styles}]`, ...nodes, ...edges, "\\end{tikzpicture}"];
  return `% Needs \\usepackage{tikz}\n${fitted(picture)}`;
}

/** The first row is the header. Columns of numbers are aligned right. */
export function toTabular([header = [], ...rows]: (string | number | null)[][]): string {
  const line = (cells: typeof header) =>
    `  ${cells.map((cell) => (typeof cell === "number" ? escapeLatex(formatNumber(cell)) : escapeLatex(cell ?? ""))).join(" & ")} \\\\`;
  const alignment = header.map((_, column) => (typeof rows[0]?.[column] === "number" ? "r" : "l")).join("");
  const table = [
    `\\begin{tabular}{${alignment}}`,
    line(header),
    "  \\hline",
    ...rows.map(line),
    "\\end{tabular}",
  ];
  return `% Needs \\usepackage{graphicx}\n${fitted(table)}`;
}
