// What the laboratory's views have in common.

import { computed, signal } from "@preact/signals";
import type { CallView, GraphView, SettingInfo } from "../../generated";
import { countRequest, useSession } from "../../state/hooks";
import type { Session } from "../../state/session";
import { SettingControl } from "../../ui/Settings";

/** DPhyp's calls while its pseudocode is in sight, and the one whose neighbourhood the query graph shows. */
export class Inspection {
  readonly stack = signal<CallView[]>();
  readonly depth = signal(Infinity);
  readonly isOpen = computed(() => this.stack.value !== undefined);
  readonly call = computed(() => this.stack.value?.[this.depth.value] ?? this.stack.value?.at(-1));
}

/** The settings of the run that is shown, with its profile's filled in. */
export class Resolved {
  private readonly settings = signal<SettingInfo[]>([]);

  constructor(session: Session) {
    const stated = computed(() => {
      const { profile, settings } = session.planned.value?.scenario ?? {};
      return JSON.stringify({ version: 1, profile, settings });
    });
    session.watch(() => {
      const done = countRequest(session.root);
      const adopt = (settings: SettingInfo[]) => {
        this.settings.value = settings;
      };
      session.engine.settings(JSON.parse(stated.value)).then(adopt, session.report).finally(done);
    });
  }

  find = (name: string) => this.settings.value.find(({ key }) => key === name);
  value = (name: string) => this.find(name)?.value;
}

export const namesOf = ({ relations }: GraphView, set: number[]) =>
  set.map((index) => relations[index]?.alias ?? "");

/** The control for one setting, wherever it is wanted. */
export function Setting({ name }: { name: string }) {
  const setting = useSession().service(Resolved).find(name);
  return setting ? <SettingControl setting={setting} /> : null;
}

/** The algorithm, or the forced tree that stands in its place. */
export function AlgorithmChoice() {
  const session = useSession();
  return (
    <span class="no-export">
      {session.scenario.value.settings?.["search.tree"] ? (
        <button type="button" class="small" onClick={() => session.set("search.tree", undefined)}>
          Release the forced tree
        </button>
      ) : (
        <Setting name="search.algorithm" />
      )}
    </span>
  );
}
