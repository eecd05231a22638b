import { useComputed } from "@preact/signals";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { TextRange } from "../../generated";
import { countRequest, useEngine, useSession } from "../../state/hooks";
import { Problem } from "../../ui/Problem";
import type { Editor, EditorOptions } from "./editor";
import { type Source, write } from "./writing";

interface SqlEditorProps {
  /** The text of the scenario that it edits. */
  source: Source;
  label: string;
  text: string;
  placeholder: string;
  lit?: TextRange[];
  /** Scroll to what is lit. */
  reveal?: boolean;
  onPoint?: EditorOptions["onPoint"];
}

/** SQL with colours, completion from the catalog, and an underlined error. */
export function SqlEditor(props: SqlEditorProps) {
  const { source, label, text, placeholder, lit = [], reveal = false } = props;
  const session = useSession();
  const error = useComputed(() => {
    const failure = session.error.value;
    return failure?.source === source && !session.busy.value ? failure.range : undefined;
  }).value;
  const parent = useRef<HTMLDivElement>(null);
  const [editor, setEditor] = useState<Editor>();
  // A broken query must not cost the completion, so the catalog is asked for without it.
  const database = useComputed(() => {
    const { dataset, schema } = session.scenario.value;
    return JSON.stringify({ version: 1, dataset, schema });
  }).value;
  const scenario = useMemo(() => JSON.parse(database), [database]);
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
          onChange: (next) => write(session, source, next),
          history: session,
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
  }, [started, source, label, session]);

  useLayoutEffect(() => editor?.setText(text), [editor, text]);
  useLayoutEffect(() => editor?.setPlaceholder(placeholder), [editor, placeholder]);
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

/** The planning error, if it is in this text. The shell shows any other. */
export function SqlProblem({ source }: { source: Source }) {
  const error = useSession().error.value;
  if (error?.source !== source) return null;
  return <Problem error={error.line ? { ...error, reason: `line ${error.line}: ${error.reason}` } : error} />;
}
