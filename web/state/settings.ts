import { computed, signal } from "@preact/signals";
import type { SettingInfo } from "../generated";
import { countRequest } from "./hooks";
import type { Session } from "./session";

/** The settings of the run that is shown, or of the input that could not be planned, with its profile's filled in. */
export class ResolvedSettings {
  private readonly settings = signal<SettingInfo[]>([]);

  constructor(session: Session) {
    const stated = computed(() => {
      const scenario = session.error.value ? session.scenario.value : session.planned.value?.scenario;
      const { profile, settings, dataset, schema, query } = scenario ?? {};
      // A SET in the database or before the query gives settings too.
      return JSON.stringify({ version: 1, profile, settings, dataset, schema, query });
    });
    session.watch(() => {
      const done = countRequest(session.root);
      const adopt = (settings: SettingInfo[]) => {
        this.settings.value = settings;
      };
      // A bad setting stops the planning too, which reports it.
      const asked = session.engine.settings(JSON.parse(stated.value));
      asked.then(adopt, () => {}).finally(done);
    });
  }

  find = (name: string) => this.settings.value.find(({ key }) => key === name);
  value = (name: string) => this.find(name)?.value;
}

const costModel = (session: Session) => session.service(ResolvedSettings).value("cost.model");

export const countsPages = (session: Session) => costModel(session) === "page-io";
export const costsAsPostgres = (session: Session) => costModel(session) === "postgres";
export const choosesMethods = (session: Session) => countsPages(session) || costsAsPostgres(session);
