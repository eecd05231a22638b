// CodeMirror, which is the largest library here, and so is loaded after the first plan is shown.

import {
  acceptCompletion,
  autocompletion,
  type CompletionSource,
  closeBrackets,
  closeBracketsKeymap,
} from "@codemirror/autocomplete";
import { history, historyKeymap, standardKeymap, toggleComment } from "@codemirror/commands";
import { keywordCompletionSource, PostgreSQL, schemaCompletionSource } from "@codemirror/lang-sql";
import { bracketMatching, HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { Annotation, Compartment, EditorState, Transaction } from "@codemirror/state";
import { Decoration, EditorView, keymap, tooltips } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import type { TableView, TextRange } from "../../generated";

export interface EditorOptions {
  label: string;
  text: string;
  tables: () => TableView[];
  onChange: (text: string) => void;
  /** The offset under the pointer. */
  onPoint: (offset: number | undefined) => void;
}

const colors = HighlightStyle.define([
  { tag: [tags.keyword, tags.bool, tags.null], color: "var(--keyword)" },
  { tag: tags.string, color: "var(--kept)" },
  { tag: tags.comment, color: "var(--muted)" },
]);

const theme = EditorView.theme({
  "&": { flex: "1", minWidth: "0" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "inherit", lineHeight: "inherit", overflow: "visible" },
  ".cm-content": { padding: "0", caretColor: "var(--ink)" },
  ".cm-line": { padding: "0 0 0 4ch", textIndent: "-4ch" },
  ".cm-tooltip": {
    border: "1px solid var(--line)",
    borderRadius: "7px",
    overflow: "hidden",
    background: "var(--card)",
    boxShadow: "var(--shadow)",
  },
  ".cm-tooltip.cm-tooltip-autocomplete > ul": { fontFamily: "var(--mono)" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul > li": { padding: "2px 8px" },
  ".cm-tooltip-autocomplete ul li[aria-selected]": {
    color: "var(--ink)",
    background: "var(--subgraph-wash)",
  },
  ".cm-completionDetail": { color: "var(--muted)", fontStyle: "normal" },
});

/** Table names, columns after an alias, and the bare columns of the tables that the text names. */
function completeNames(tables: () => TableView[]): CompletionSource[] {
  const columnsOf = (table: TableView) =>
    table.columns.map(({ name, type }) => ({ label: name, detail: type.toLowerCase(), boost: 2 }));
  return [
    (context) => {
      const schema = Object.fromEntries(tables().map((table) => [table.name, columnsOf(table)]));
      return schemaCompletionSource({ dialect: PostgreSQL, schema })(context);
    },
    (context) => {
      const word = context.matchBefore(/[\w.']+/);
      if (!word || !/^[a-z_]\w*$/i.test(word.text)) return null;
      const words = new Set(context.state.doc.toString().toLowerCase().split(/\W+/));
      const named = tables().filter(({ name }) => words.has(name.toLowerCase()));
      return { from: word.from, options: named.flatMap(columnsOf), validFor: /^\w*$/ };
    },
  ];
}

export function createEditor(parent: HTMLElement, { label, text, tables, onChange, onPoint }: EditorOptions) {
  const marks = new Compartment();
  const outside = Annotation.define<boolean>();
  const view = new EditorView({
    parent,
    root: parent.getRootNode() as ShadowRoot,
    doc: text,
    extensions: [
      // Offsets must agree with the engine's, so a carriage return stays a character.
      EditorState.lineSeparator.of("\n"),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      PostgreSQL.language,
      syntaxHighlighting(colors),
      theme,
      history(),
      bracketMatching(),
      closeBrackets(),
      tooltips({ position: "fixed" }),
      autocompletion({
        icons: false,
        override: [...completeNames(tables), keywordCompletionSource(PostgreSQL, true)],
      }),
      keymap.of([
        { key: "Tab", run: acceptCompletion },
        { key: "Mod-/", run: toggleComment },
        ...closeBracketsKeymap,
        ...standardKeymap,
        ...historyKeymap,
      ]),
      marks.of([]),
      EditorView.updateListener.of(({ docChanged, transactions, state }) => {
        if (docChanged && !transactions.some((each) => each.annotation(outside)))
          onChange(state.doc.toString());
      }),
      EditorView.domEventHandlers({
        mousemove: ({ clientX: x, clientY: y }, view) => onPoint(view.posAtCoords({ x, y }) ?? undefined),
        mouseleave: () => onPoint(undefined),
      }),
    ],
  });

  const range = (style: string, { from, to }: TextRange) => {
    const end = Math.min(Math.max(to, from + 1), view.state.doc.length);
    return end > 0 ? [Decoration.mark({ class: style }).range(Math.min(from, end - 1), end)] : [];
  };

  return {
    setText(next: string) {
      if (next === view.state.doc.toString()) return;
      const annotations = [outside.of(true), Transaction.addToHistory.of(false)];
      view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: next }, annotations });
    },

    /** With `reveal`, scrolls to the first lit range, unless the user is at work in the editor. */
    setMarks(lit: TextRange[], error: TextRange | undefined, reveal: boolean) {
      const ranges = [
        ...lit.flatMap((each) => range("lit", each)),
        ...(error ? range("sql-error", error) : []),
      ];
      view.dispatch({ effects: marks.reconfigure(EditorView.decorations.of(Decoration.set(ranges, true))) });
      const scroller = parent.closest(".scroller");
      if (!reveal || !ranges[0] || !scroller || view.hasFocus) return;
      // By hand, because CodeMirror would scroll the whole page too; and in its measuring phase, to force no layout.
      const { from } = ranges[0];
      view.requestMeasure({
        read() {
          const { top, bottom } = view.lineBlockAt(Math.min(from, view.state.doc.length));
          const inSight = top >= scroller.scrollTop && bottom <= scroller.scrollTop + scroller.clientHeight;
          return inSight ? undefined : top - scroller.clientHeight / 3;
        },
        write: (top) => top === undefined || scroller.scrollTo({ top }),
      });
    },

    destroy: () => view.destroy(),
  };
}

export type Editor = ReturnType<typeof createEditor>;
