import type { SettingInfo } from "../generated";
import { useSession } from "../state/hooks";
import { ResolvedSettings } from "../state/settings";
import { Select } from "./controls";

/** The control that suits a setting's type. */
export function SettingControl({ setting }: { setting: SettingInfo }) {
  const session = useSession();
  const { key, value } = setting;
  const set = (value: string | boolean | undefined) => session.set(key, value);
  if (setting.type === "switch")
    return (
      <input
        type="checkbox"
        aria-label={key}
        checked={value === true}
        onChange={(event) => set(event.currentTarget.checked)}
      />
    );
  if (setting.type === "choice")
    return (
      <Select class="small" label={key} value={String(value)} options={setting.choices} onChange={set} />
    );
  return (
    <input
      class="small"
      aria-label={key}
      placeholder="none"
      value={String(value ?? "")}
      onChange={(event) => set(event.currentTarget.value || undefined)}
    />
  );
}

/** The control for one setting, wherever it is wanted. */
export function Setting({ name }: { name: string }) {
  const setting = useSession().service(ResolvedSettings).find(name);
  return setting ? <SettingControl setting={setting} /> : null;
}
