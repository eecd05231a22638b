import { exampleNamed } from "../../registry";
import { focusOnceDrawn } from "../../shell/focus";
import { useSession } from "../../state/hooks";
import { Menu } from "../../ui/Menu";

/** Each with a short example, which is easier to change than an empty page is to fill. */
const DATASETS = [
  ["shop-buyers", "The shop", "Users, orders and items"],
  ["movies-m1", "Movies", "Films and people, with skewed and correlated data"],
  ["tpch-q3", "TPC-H", "The classic benchmark's eight tables"],
] as const;

export function OwnQueryMenu() {
  const session = useSession();
  async function openInEditor(example: string) {
    session.open({ ...(await exampleNamed(example, session)), pane: "query" });
    await focusOnceDrawn(session.root, '[data-view="query"] [contenteditable]');
  }
  const edit = (example: string) => () => openInEditor(example).catch(session.report);
  const items = [
    { label: "A blank scenario", hint: "Write your own tables and query", onSelect: edit("blank") },
    {
      label: "Your own files…",
      hint: "CSV, Parquet, a schema or a dump. They stay in this browser",
      onSelect: () => session.showDialog("open"),
    },
    ...DATASETS.map(([example, label, hint]) => ({
      group: "On a built-in dataset",
      label,
      hint,
      onSelect: edit(example),
    })),
  ];
  return <Menu items={items}>Try your own query</Menu>;
}
