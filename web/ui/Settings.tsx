import { Fragment } from "preact";
import { useMemo } from "preact/hooks";
import type { SettingInfo } from "../generated";
import { useEngine, useSession } from "../state/hooks";
import { Drawer } from "./Dialog";
import { IconButton } from "./Icon";
import { Problem } from "./Problem";

const groupOf = (setting: SettingInfo | undefined) => setting?.key.split(".")[0];

export function SettingsDrawer({ onClose }: { onClose: () => void }) {
  const session = useSession();
  const scenario = session.scenario.value;
  const own = scenario.settings ?? {};
  const { value, error } = useEngine("settings", scenario);
  // A refused value must stay in reach, so the list falls back on the profile's own.
  const fallback = useEngine(error && "settings", useProfileAlone(scenario.profile)).value;
  const settings = (value ?? fallback ?? []).toSorted((a, b) =>
    (groupOf(a) ?? "").localeCompare(groupOf(b) ?? ""),
  );
  const reset = () => session.edit((draft) => delete draft.settings);
  const actions = Object.keys(own).length > 0 && (
    <button type="button" class="small" onClick={reset}>
      Reset all
    </button>
  );
  return (
    <Drawer title="Settings" onClose={onClose} actions={actions}>
      <Problem error={error} />
      {settings.map((setting, index) => (
        <Fragment key={setting.key}>
          {groupOf(setting) !== groupOf(settings[index - 1]) && (
            <h3 class="setting-group">{groupOf(setting)}</h3>
          )}
          <div class="setting">
            <code class={setting.key in own ? "chip role-subgraph" : undefined}>{setting.key}</code>
            {setting.key in own && (
              <IconButton
                icon="undo"
                label={`Reset ${setting.key}`}
                onClick={() => session.set(setting.key, undefined)}
              />
            )}
            <SettingControl
              setting={
                error && setting.key in own ? { ...setting, value: own[setting.key] ?? null } : setting
              }
            />
            <p class="note">
              {setting.help
                .split("`")
                .map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}
            </p>
          </div>
        </Fragment>
      ))}
    </Drawer>
  );
}

const useProfileAlone = (profile: string | undefined) => useMemo(() => ({ version: 1, profile }), [profile]);

/** The control that suits a setting's type. */
export function SettingControl({ setting }: { setting: SettingInfo }) {
  const session = useSession();
  const { key, value } = setting;
  if (setting.type === "switch") {
    return (
      <input
        type="checkbox"
        aria-label={key}
        checked={value === true}
        onChange={(event) => session.set(key, event.currentTarget.checked)}
      />
    );
  }
  if (setting.type === "choice") {
    return (
      <select
        class="small"
        aria-label={key}
        value={String(value)}
        onChange={(event) => session.set(key, event.currentTarget.value)}
      >
        {setting.choices.map((choice) => (
          <option key={choice}>{choice}</option>
        ))}
      </select>
    );
  }
  return (
    <input
      class="small"
      aria-label={key}
      placeholder="none"
      value={String(value ?? "")}
      onChange={(event) => session.set(key, event.currentTarget.value || undefined)}
    />
  );
}
