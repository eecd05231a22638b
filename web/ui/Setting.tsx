import type { SettingInfo } from "../generated";
import { useSession } from "../state/hooks";
import { ResolvedSettings } from "../state/settings";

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

/** The control for one setting, wherever it is wanted. */
export function Setting({ name }: { name: string }) {
  const setting = useSession().service(ResolvedSettings).find(name);
  return setting ? <SettingControl setting={setting} /> : null;
}
