// CodeMirror, which is the largest library here, and so is loaded after the first plan is shown.

import {
  acceptCompletion,
  autocompletion,
  type CompletionSource,
  closeBrackets,
  closeBracketsKeymap,
  moveCompletionSelection,
  selectedCompletionIndex,
} from "@codemirror/autocomplete";
import { standardKeymap, toggleComment } from "@codemirror/commands";
import { keywordCompletionSource, schemaCompletionSource } from "@codemirror/lang-sql";
import { bracketMatching, HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { Annotation, Compartment, EditorState } from "@codemirror/state";
import { Decoration, EditorView, keymap, placeholder, tooltips } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import type { TableView, TextRange } from "../../generated";
import { dialect } from "./dialect";
import { wrapping } from "./wrapping";

export interface EditorOptions {
  label: string;
  text: string;
  tables: () => TableView[];
  onChange: (text: string) => void;
  /** The page's. The editor has none of its own, or the two would undo each other's undoing. */
  history: { undo: () => void; redo: () => void };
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
  // Nothing is chosen until the user moves, so the first says which key takes it.
  ".cm-tooltip-autocomplete ul:not(:has([aria-selected])) li:first-child::after": {
    content: '"Tab"',
    marginLeft: "12px",
    padding: "0 5px",
    borderRadius: "4px",
    color: "var(--muted)",
    background: "var(--well)",
  },
  ".cm-placeholder": {
    display: "inline",
    color: "var(--muted)",
    fontStyle: "italic",
    whiteSpace: "pre-wrap",
  },
  ".cm-line:has(.cm-placeholder)": { padding: "0", textIndent: "0" },
  ".cm-completionDetail": { color: "var(--muted)", fontStyle: "normal" },
});

/** Table names, columns after an alias, and the bare columns of the tables that the text names. */
function completeNames(tables: () => TableView[]): CompletionSource[] {
  const columnsOf = (table: TableView) =>
    table.columns.map(({ name, type }) => ({ label: name, detail: type.toLowerCase(), boost: 2 }));
  return [
    (context) => {
      const schema = Object.fromEntries(tables().map((table) => [table.name, columnsOf(table)]));
      return schemaCompletionSource({ dialect, schema })(context);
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

/** Tab takes the first completion if none is chosen. Enter takes only one that the user has moved to. */
function complete(view: EditorView): boolean {
  if (selectedCompletionIndex(view.state) === null) moveCompletionSelection(true)(view);
  return acceptCompletion(view);
}

/** The one replacement that leaves the most of both ends of a text alone. */
function difference(old: string, next: string) {
  const most = Math.min(old.length, next.length);
  let [start, end] = [0, 0];
  while (start < most && old[start] === next[start]) start++;
  while (start + end < most && old.at(-1 - end) === next.at(-1 - end)) end++;
  return { from: start, to: old.length - end, insert: next.slice(start, next.length - end) };
}

export function createEditor(parent: HTMLElement, options: EditorOptions) {
  const { label, text, tables, history, onChange, onPoint } = options;
  const [marks, hint] = [new Compartment(), new Compartment()];
  const outside = Annotation.define<boolean>();
  const view = new EditorView({
    parent,
    root: parent.getRootNode() as ShadowRoot,
    doc: text,
    extensions: [
      // Offsets must agree with the engine's, so a carriage return stays a character.
      EditorState.lineSeparator.of("\n"),
      wrapping,
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      dialect.language,
      syntaxHighlighting(colors),
      theme,
      bracketMatching(),
      closeBrackets(),
      tooltips({ position: "fixed" }),
      autocompletion({
        icons: false,
        selectOnOpen: false,
        interactionDelay: 0,
        override: [...completeNames(tables), keywordCompletionSource(dialect, true)],
      }),
      keymap.of([
        { key: "Tab", run: complete },
        { key: "Mod-/", run: toggleComment },
        ...closeBracketsKeymap,
        ...standardKeymap,
      ]),
      marks.of([]),
      hint.of([]),
      EditorView.updateListener.of(({ docChanged, transactions, state }) => {
        if (docChanged && !transactions.some((each) => each.annotation(outside)))
          onChange(state.doc.toString());
      }),
      EditorView.domEventHandlers({
        mousemove: ({ clientX: x, clientY: y }, view) => onPoint(view.posAtCoords({ x, y }) ?? undefined),
        mouseleave: () => onPoint(undefined),
        // The browser's own Undo and Redo, from a menu or a gesture. The keys are the shell's.
        beforeinput({ inputType }) {
          if (inputType === "historyUndo") history.undo();
          if (inputType === "historyRedo") history.redo();
          return inputType.startsWith("history");
        },
      }),
    ],
  });

  const range = (style: string, { from, to }: TextRange) => {
    const end = Math.min(Math.max(to, from + 1), view.state.doc.length);
    return end > 0 ? [Decoration.mark({ class: style }).range(Math.min(from, end - 1), end)] : [];
  };

  return {
    /** Puts the caret after what changed, as an undo should. */
    setText(next: string) {
      const old = view.state.doc.toString();
      if (next === old) return;
      const changes = difference(old, next);
      const selection = { anchor: changes.from + changes.insert.length };
      view.dispatch({ changes, selection, scrollIntoView: view.hasFocus, annotations: outside.of(true) });
    },

    setPlaceholder: (sample: string) => view.dispatch({ effects: hint.reconfigure(placeholder(sample)) }),

    /** With `reveal`, scrolls to the first lit range, unless the user is at work in the editor. */
    setMarks(lit: TextRange[], error: TextRange | undefined, reveal: boolean) {
      const ranges = [
        ...lit.flatMap((each) => range("lit", each)),
        ...(error ? range("sql-error", error) : []),
      ];
      // The text may be cut short before the next marks come, and none may lie past its end.
      const within = EditorView.decorations.compute(["doc"], ({ doc }) =>
        Decoration.set(
          ranges.filter(({ to }) => to <= doc.length),
          true,
        ),
      );
      view.dispatch({ effects: marks.reconfigure(within) });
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
