import { Fragment } from "preact";
import { useMemo } from "preact/hooks";
import type { SettingInfo } from "../../generated";
import { useEngine, useSession } from "../../state/hooks";
import { Card } from "../../ui/Card";
import { Button } from "../../ui/controls";
import { IconButton } from "../../ui/Icon";
import { Problem } from "../../ui/Problem";
import { SettingControl } from "../../ui/Setting";

const groupOf = (setting: SettingInfo | undefined) => setting?.key.split(".")[0] ?? "";

export function SettingsDrawer() {
  const session = useSession();
  const scenario = session.scenario.value;
  const own = scenario.settings ?? {};
  const { value, error } = useEngine("settings", scenario);
  const profileAlone = useMemo(() => ({ version: 1, profile: scenario.profile }), [scenario.profile]);
  // A refused value must stay in reach, so the list falls back on the profile's own.
  const fallback = useEngine(error && "settings", profileAlone).value;
  const settings = (value ?? fallback ?? []).toSorted((a, b) => groupOf(a).localeCompare(groupOf(b)));
  const reset = () => session.edit((draft) => delete draft.settings);
  const actions = Object.keys(own).length > 0 && (
    <Button class="small" onClick={reset}>
      Reset all
    </Button>
  );
  return (
    <Card title="Settings" actions={actions}>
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
    </Card>
  );
}
