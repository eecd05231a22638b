// A line that is too long for the pane goes on below, a little further in than it began.

import { Decoration, EditorView, MatchDecorator, ViewPlugin, type ViewUpdate } from "@codemirror/view";

/** In characters. */
const [HANG, DEEPEST] = [2, 12];

const indents = new MatchDecorator({
  regexp: /^ +/g,
  decorate(add, from, to) {
    const style = `--hang: ${Math.min(to - from + HANG, DEEPEST)}ch`;
    add(from, from, Decoration.line({ attributes: { style } }));
  },
});

export const wrapping = [
  EditorView.lineWrapping,
  EditorView.theme({
    ".cm-line": {
      "--hang": `${HANG}ch`,
      padding: "0 0 0 var(--hang)",
      textIndent: "calc(-1 * var(--hang))",
    },
  }),
  ViewPlugin.define(
    (view) => ({
      lines: indents.createDeco(view),
      update({ docChanged, viewportChanged }: ViewUpdate) {
        if (docChanged || viewportChanged) this.lines = indents.createDeco(view);
      },
    }),
    { decorations: ({ lines }) => lines },
  ),
];
