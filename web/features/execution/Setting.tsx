import { useEngine, useSession } from "../../state/hooks";
import { SettingControl } from "../../ui/Settings";

/** The control for one of the scenario's settings. */
export function Setting({ name }: { name: string }) {
  const setting = useEngine("settings", useSession().scenario.value).value?.find(({ key }) => key === name);
  return (
    <span class="transfer-setting no-export" title={setting?.help}>
      {setting && <SettingControl setting={setting} />}
    </span>
  );
}
