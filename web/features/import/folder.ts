// The folder of queries that was opened last. Its queries are examples, and the workload of the experiments.

import { signal } from "@preact/signals";
import type { WorkloadFolder } from "../../generated";
import { folderRecords } from "../../state/files/store";

export type Folder = WorkloadFolder & { name: string };

const ID = "last";

export const workloadFolder = signal<Folder>();

/** It is stored as bytes, which cost nothing to list. Its true counts may take megabytes. */
export async function keepFolder(folder: Folder | undefined): Promise<void> {
  workloadFolder.value = folder;
  await folderRecords.set(ID, folder && new Blob([JSON.stringify(folder)]));
}

/** Brings back the folder of an earlier visit. */
export async function restoreFolder(): Promise<void> {
  await folderRecords.refresh();
  const text = await folderRecords.all.peek().get(ID)?.text();
  if (text) workloadFolder.value ??= JSON.parse(text);
}
