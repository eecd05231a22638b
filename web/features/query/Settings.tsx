import { useComputed } from "@preact/signals";
import { useMemo } from "preact/hooks";
import * as v from "valibot";
import type { Change, SettingInfo } from "../../generated";
import { field } from "../../state/field";
import { useEngine, useField, useSession } from "../../state/hooks";
import { Card, Scroller } from "../../ui/Card";
import { IconButton } from "../../ui/Icon";
import { Problem } from "../../ui/Problem";
import { SettingControl } from "../../ui/Setting";
import { useChanges } from "../statistics/changes";
import { Edits } from "../statistics/Edits";

const SEARCH = field("settings.search", v.string(), "");

/** By the first word of their keys, in the order in which they come into play. */
const GROUPS: Record<string, string> = {
  passes: "Rewriting",
  estimate: "Estimating rows",
  search: "Searching for a join order",
  cost: "Costing a plan",
  postgres: "PostgreSQL's planner",
  transfer: "Filters on join keys",
  dataset: "The dataset",
  run: "Running",
};

/** PostgreSQL's go by their own names, which have no dot. */
const groupOf = ({ key }: SettingInfo) => /^(\w+)\./.exec(key)?.[1] ?? "postgres";
const ofSettings = (changes: Change[]) => changes.filter(({ parameter }) => parameter.startsWith("setting("));

function matches(setting: SettingInfo, search: string): boolean {
  const choices = setting.type === "choice" ? setting.choices : [];
  const text = [setting.key, setting.help, GROUPS[groupOf(setting)], ...choices].join(" ").toLowerCase();
  const words = search.toLowerCase().split(/\s+/);
  return words.every((word) => text.includes(word));
}

export function Settings() {
  const session = useSession();
  const [search, setSearch] = useField(SEARCH);
  const { edits, setAside, malformed } = useChanges();
  const profile = useComputed(() => session.scenario.value.profile).value;
  const own = useComputed(() => session.scenario.value.settings).value;
  // A refused value must not take the list away, so that shows the others.
  const refused = ofSettings(malformed).map(({ label }) => label);
  // A SET in the schema or before the query gives settings too.
  const { dataset, schema, query } = session.planned.value?.scenario ?? {};
  const scenario = useMemo(() => {
    const settings = Object.entries(own ?? {}).filter(([key]) => !refused.includes(key));
    return { version: 1, dataset, schema, query, profile, settings: Object.fromEntries(settings) };
  }, [dataset, schema, query, profile, own, refused.join()]);
  const { value: settings = [], error } = useEngine("settings", scenario);
  const shown = settings.filter((setting) => matches(setting, search));
  const groups = [...new Set([...Object.keys(GROUPS), ...shown.map(groupOf)])];
  return (
    <Card title="Settings" class="inputs">
      <input
        type="search"
        class="small no-export"
        placeholder="Find a setting"
        aria-label="Find a setting"
        value={search}
        onInput={(event) => setSearch(event.currentTarget.value)}
      />
      <Problem error={error} />
      <Scroller class="inputs-list" label="All settings">
        {settings.length > 0 && shown.length === 0 && <p class="note">No setting mentions “{search}”.</p>}
        {groups.map((group) => {
          const members = shown.filter((setting) => groupOf(setting) === group);
          if (members.length === 0) return null;
          return (
            <div key={group} class="setting-group">
              <h3>{GROUPS[group] ?? group}</h3>
              {members.map((setting) => (
                <SettingLine key={setting.key} setting={setting} isOwn={!!own && setting.key in own} />
              ))}
            </div>
          );
        })}
      </Scroller>
      <Edits edits={ofSettings(edits)} setAside={ofSettings(setAside)} malformed={ofSettings(malformed)} />
    </Card>
  );
}

/** `isOwn` if the scenario states it, rather than its profile. */
function SettingLine({ setting, isOwn }: { setting: SettingInfo; isOwn: boolean }) {
  const session = useSession();
  const { key, help } = setting;
  return (
    <div class="setting">
      <code class={isOwn ? "chip role-changed" : undefined}>{key}</code>
      {isOwn && (
        <IconButton
          icon="close"
          label={`Use the profile's value of ${key}`}
          onClick={() => session.set(key, undefined)}
        />
      )}
      <SettingControl setting={setting} />
      <p class="note">
        {help.split("`").map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}
      </p>
    </div>
  );
}
