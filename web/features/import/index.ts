import { computed, untracked } from "@preact/signals";
import type { Feature } from "../../registry";
import { FILES, library } from "../../state/files/library";
import { loader } from "../../state/files/loader";
import { settle, shortfallsOf } from "../../state/files/needs";
import { countRequest } from "../../state/hooks";
import { FilesOverlay } from "./FilesOverlay";
import { OpenDialog } from "./Open";
import { workloadFolder } from "./opener";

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
    session.watch(() => {
      if (loader.question.value) session.dialog.value = "open";
    });
    // Results that lack a stored file must not pass for whole.
    const failed = computed(() => {
      const files = library.unloaded.value.filter(({ id }) => library.problems.value.has(id));
      return isOnFiles.value ? files.map(({ name }) => name).join(", ") : "";
    });
    session.watch(() => {
      if (failed.value && session.dialog.peek() !== "open")
        session.report(`your database lacks ${failed.value}, which could not be loaded: “Open…” says why`);
    });
  },
} satisfies Feature;
