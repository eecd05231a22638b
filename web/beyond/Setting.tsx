import { useEngine, useSession } from "../state/hooks";
import { SettingControl } from "../views/Settings";

/** The controls for some of the scenario's settings, each after its label. */
export function SettingRow({ labels }: { labels: Record<string, string> }) {
  const settings = useEngine("settings", useSession().scenario.value).value;
  return (
    <div class="beyond-controls no-export">
      {Object.entries(labels).map(([key, label]) => {
        const setting = settings?.find((each) => each.key === key);
        return (
          <span key={key} class="row" title={setting?.help}>
            <span class="note">{label}</span>
            {setting && <SettingControl setting={setting} />}
          </span>
        );
      })}
    </div>
  );
}
