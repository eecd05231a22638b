import { DropZone } from "../data/DropZone";
import { FILES, library } from "../data/library";
import { OpenDialog } from "../data/Open";
import { workloadFolder } from "../data/opener";
import type { Feature } from "../registry";
import { countRequest } from "../state/hooks";

export default {
  tools: [
    {
      id: "open",
      title: "Open…",
      hint: "Your own schemas, data, statistics and scenarios",
      place: "header",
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
  overlay: DropZone,
  start(session) {
    session.watch(() => {
      if (!session.standalone || session.scenario.value.dataset !== FILES) return;
      library.restore().catch(session.report).finally(countRequest(session.root));
    });
  },
} satisfies Feature;
