import { useComputed } from "@preact/signals";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { TextRange } from "../../generated";
import { countRequest, useEngine, useSession } from "../../state/hooks";
import type { Editor, EditorOptions } from "./editor";

interface SqlEditorProps {
  label: string;
  text: string;
  onChange: (text: string) => void;
  lit?: TextRange[];
  /** Scroll to what is lit. */
  reveal?: boolean;
  error?: TextRange | null;
  onPoint?: EditorOptions["onPoint"];
}

/** SQL with colours, completion from the catalog, and an underlined error. */
export function SqlEditor(props: SqlEditorProps) {
  const { label, text, lit = [], reveal = false, error } = props;
  const session = useSession();
  const parent = useRef<HTMLDivElement>(null);
  const [editor, setEditor] = useState<Editor>();
  // A broken query must not cost the completion, so the catalog is asked for without it.
  const source = useComputed(() => {
    const { dataset, schema } = session.scenario.value;
    return JSON.stringify({ version: 1, dataset, schema });
  }).value;
  const scenario = useMemo(() => JSON.parse(source), [source]);
  const tables = useEngine(editor && "catalog", scenario).value ?? [];
  const latest = useRef({ ...props, tables });
  latest.current = { ...props, tables };

  const started = session.shown.value;
  useLayoutEffect(() => {
    if (!started) return;
    let made: Editor | undefined;
    let wanted = true;
    import("./editor")
      .then(({ createEditor }) => {
        if (!wanted || !parent.current) return;
        made = createEditor(parent.current, {
          label,
          text: latest.current.text,
          tables: () => latest.current.tables,
          onChange: (next) => latest.current.onChange(next),
          onPoint: (offset) => latest.current.onPoint?.(offset),
        });
        setEditor(made);
      })
      .catch(session.report)
      .finally(countRequest(session.root));
    return () => {
      wanted = false;
      made?.destroy();
    };
  }, [started, label, session]);

  useLayoutEffect(() => editor?.setText(text), [editor, text]);
  // Equal ranges are the same marks.
  useLayoutEffect(
    () => editor?.setMarks(lit, error ?? undefined, reveal),
    [editor, JSON.stringify([lit, error])],
  );

  return (
    <div class="sql">
      {!editor && <pre>{text}</pre>}
      <div ref={parent} class="sql-editor" />
    </div>
  );
}
