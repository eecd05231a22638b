import { describeFailure } from "../engine/protocol";
import type { SettingInfo } from "../generated";
import { useSession } from "../state/hooks";
import type { Session } from "../state/session";
import { ResolvedSettings } from "../state/settings";
import { Select } from "./controls";
import { DraftField } from "./DraftField";
import { classes, formatExact } from "./format";
import { type Doubt, readNumber } from "./read-number";

/** The control that suits a setting's type. */
export function SettingControl({ setting }: { setting: SettingInfo }) {
  const session = useSession();
  const { key, value } = setting;
  const set = (value: string | boolean) => session.set(key, value);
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
  return <TypedSetting setting={setting} />;
}

/** The engine reads a size with its unit, such as 64MB. */
export const hasSizeUnit = (text: string) => /b\s*$/i.test(text);

/** Sets a setting, or else says why the engine would not take it. */
export async function trySetting(
  session: Session,
  key: string,
  value: string | number,
): Promise<Doubt | undefined> {
  try {
    await session.engine.checkSetting(session.scenario.peek(), key, String(value));
  } catch (error) {
    return { message: describeFailure(error) };
  }
  session.set(key, value);
}

function TypedSetting({ setting }: { setting: SettingInfo }) {
  const session = useSession();
  const { key, value } = setting;
  const shown = typeof value === "number" ? formatExact(value) : [value ?? []].flat().join(", ");

  function read(text: string) {
    if (setting.type === "size")
      return hasSizeUnit(text) ? text : readNumber(text, { min: 0, integer: true });
    if (setting.type !== "number") return text;
    if (setting.optional && /^(none)?$/i.test(text)) return "none";
    return readNumber(text, { min: 0, integer: setting.whole });
  }

  async function take(text: string) {
    if (text === shown) return;
    const typed = read(text.trim());
    return typeof typed === "object" ? typed : trySetting(session, key, typed);
  }

  const isNumber = setting.type === "number" || setting.type === "size";
  const field = (
    <DraftField
      class={classes("small setting-field", !isNumber && "wide")}
      label={key}
      placeholder="none"
      text={shown}
      take={take}
    />
  );
  if (setting.type !== "size") return field;
  return (
    <span class="setting-size">
      {field} <span class="note">{setting.unit}</span>
    </span>
  );
}

/** The control for one setting, wherever it is wanted. */
export function Setting({ name }: { name: string }) {
  const setting = useSession().service(ResolvedSettings).find(name);
  return setting ? <SettingControl setting={setting} /> : null;
}
