import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { TextRange } from "../generated";
import { countRequest, useEngine, useSession } from "../state/hooks";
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
  const { dataset, schema } = session.scenario.value;
  const planned = session.planned.value?.scenario;
  // A broken query must not cost the completion, so the catalog comes from the scenario being edited if its tables differ.
  const source =
    planned && planned.dataset === dataset && planned.schema === schema ? planned : session.scenario.value;
  const tables = useEngine(editor && "catalog", source).value ?? [];
  const latest = useRef({ ...props, tables });
  latest.current = { ...props, tables };

  const started = planned !== undefined || session.error.value !== undefined;
  useEffect(() => {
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
