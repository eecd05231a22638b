import { signal } from "@preact/signals";
import { folderRecords } from "../../state/files/store";
import { plural } from "../../ui/format";
import { IconButton } from "../../ui/Icon";
import { Problem } from "../../ui/Problem";
import { Removed } from "../../ui/Removed";
import { type Folder, keepFolder, workloadFolder } from "./folder";

const removed = signal<Folder>();

export function StoredFolder() {
  const [folder, old] = [workloadFolder.value, removed.value];
  if (!folder) return old ? <Removed what={old.name} onUndo={() => keepFolder(old)} /> : null;
  function remove() {
    removed.value = folder;
    void keepFolder(undefined);
  }
  return (
    <section class="stack">
      <h3>Your folder of queries</h3>
      <Problem error={folderRecords.problem("the folder will be gone after a reload")} />
      <ul class="file-list">
        <li class="file-line">
          <b>{folder.name}</b>
          <span class="note grow">
            {plural(folder.queries.length, "query", "queries")}, among the examples and under What if ›
            Workload
          </span>
          <IconButton icon="close" label={`Remove ${folder.name}`} onClick={remove} />
        </li>
      </ul>
    </section>
  );
}
