import { computed, untracked } from "@preact/signals";
import type { Feature } from "../../registry";
import { FILES, library } from "../../state/files/library";
import { settle, shortfallsOf } from "../../state/files/needs";
import { fileRecords, storedFiles } from "../../state/files/store";
import { countRequest } from "../../state/hooks";
import { until } from "../../state/until";
import { FilesOverlay } from "./FilesOverlay";
import { restoreFolder, workloadFolder } from "./folder";
import { OpenDialog } from "./Open";
import { Opener } from "./opener";

export default {
  tools: [
    {
      id: "open",
      title: "Open…",
      hint: "Your own schemas, data, statistics and scenarios",
      place: "scenario",
      order: 20,
      component: OpenDialog,
    },
    {
      id: "your-files",
      title: "Your database",
      hint: "The files that this browser keeps",
      place: "scenario",
      order: 21,
      when: ({ scenario }) => storedFiles.value.length > 0 && scenario.value.dataset !== FILES,
      action: (session) => session.service(Opener).resume(),
    },
  ],
  async examples() {
    const { name = "", scenario, queries = [] } = workloadFolder.value ?? {};
    return queries.map((query) => ({
      id: `folder-${query.name}`,
      group: `Folder ${name}`,
      title: query.name,
      order: 5,
      load: () => ({
        scenario: { version: 1, ...scenario, title: `${name} ${query.name}`, query: query.sql },
      }),
    }));
  },
  overlay: FilesOverlay,
  start(session) {
    if (!session.standalone) return;
    const isOnFiles = computed(() => session.scenario.value.dataset === FILES);
    session.watch(() => {
      session.awaitsData.value = isOnFiles.value && !library.isRestored.value;
    });
    session.watch(() => {
      if (isOnFiles.value)
        untracked(() => library.restore().catch(session.report).finally(countRequest(session.root)));
    });
    session.watch(() => {
      const scenario = session.scenario.value;
      if (isOnFiles.value && library.isRestored.value && shortfallsOf(scenario).length === 0)
        settle(scenario);
    });
    // The menu offers the stored files, and need not hold up the first plan.
    void until(() => session.shown.value)
      .then(() => Promise.all([fileRecords.refresh(), restoreFolder()]))
      .catch(session.report)
      .finally(countRequest(session.root));
  },
} satisfies Feature;
