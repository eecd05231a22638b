// The settings that differ between a workload's two runs.

import * as v from "valibot";
import type { Configuration, SettingInfo } from "../../../generated";
import { field } from "../../../state/field";
import { useField } from "../../../state/hooks";
import { Select } from "../../../ui/controls";
import { IconButton } from "../../../ui/Icon";
import { type Doubt, parseFraction } from "../../../ui/read-number";
import { doubtAbout, Mistake } from "../Mistake";

const SIDES = ["before", "after"] as const;

/** Values are kept as they were typed, so that a mistake is never replaced by an older number. */
const CHANGES = field(
  "measure.settings",
  v.array(v.object({ key: v.string(), before: v.string(), after: v.string() })),
  [{ key: "transfer.mode", before: "off", after: "largest-root" }],
  { lasting: true },
);

const isNone = (text: string) => /^(none)?$/i.test(text.trim());

function doubtOf(setting: SettingInfo | undefined, text: string): Doubt | undefined {
  if (setting?.type !== "number" || (setting.optional && isNone(text))) return undefined;
  return doubtAbout(text, { integer: setting.whole });
}

function read(setting: SettingInfo | undefined, text: string): string | number {
  if (setting?.type !== "number" || doubtOf(setting, text)) return text;
  return isNone(text) ? "none" : parseFraction(text);
}

/** The two configurations, and whether every value in them can be read. */
export function useConfigurations(settings: SettingInfo[]) {
  const [changes] = useField(CHANGES);
  const infoOf = (key: string) => settings.find((setting) => setting.key === key);
  const configurations = SIDES.map((name): Configuration => {
    const values = changes.map(({ key, [name]: text }) => [key, read(infoOf(key), text)]);
    return { name, settings: Object.fromEntries(values) };
  });
  const isReadable = changes.every((change) =>
    SIDES.every((side) => !doubtOf(infoOf(change.key), change[side])),
  );
  return { configurations, isReadable };
}

export function Configurations({ settings }: { settings: SettingInfo[] }) {
  const [changes, setChanges] = useField(CHANGES);
  const unstated = settings
    .map(({ key }) => key)
    .filter((key) => !changes.some((change) => change.key === key));
  function add(key: string) {
    const value = String(settings.find((setting) => setting.key === key)?.value ?? "none");
    setChanges([...changes, { key, before: value, after: value }]);
  }
  const rows = changes.map((change, index) => {
    const setting = settings.find(({ key }) => key === change.key);
    const values = SIDES.map((side) => ({
      setting,
      label: `${change.key} ${side}`,
      value: change[side],
      doubt: doubtOf(setting, change[side]),
      onChange: (text: string) => setChanges(changes.with(index, { ...change, [side]: text })),
    }));
    return {
      key: change.key,
      help: setting?.help,
      values,
      remove: () => setChanges(changes.toSpliced(index, 1)),
    };
  });
  const wrong = rows.flatMap(({ values }) => values).find(({ doubt }) => doubt);
  return (
    <>
      <div class="measure-settings">
        <Select
          label="Add a setting"
          value=""
          options={[["", "Add a setting"], ...unstated]}
          onChange={add}
        />
        <b>Before</b>
        <b>After</b>
        <span />
        {rows.map(({ key, help, values, remove }) => [
          <span key={key} class="mono" title={help}>
            {key}
          </span>,
          ...values.map((value) => <Value key={value.label} {...value} />),
          <IconButton key={`${key} remove`} icon="close" label={`Remove ${key}`} onClick={remove} />,
        ])}
      </div>
      {wrong?.doubt && <Mistake label={wrong.label} doubt={wrong.doubt} onMend={wrong.onChange} />}
    </>
  );
}

interface ValueProps {
  label: string;
  setting: SettingInfo | undefined;
  value: string;
  doubt: Doubt | undefined;
  onChange: (value: string) => void;
}

function Value({ setting, doubt, ...props }: ValueProps) {
  if (setting?.type === "choice") return <Select {...props} options={setting.choices} />;
  if (setting?.type === "switch") return <Select {...props} options={["true", "false"]} />;
  const { label, value, onChange } = props;
  return (
    <input
      aria-label={label}
      aria-invalid={!!doubt}
      value={value}
      onInput={(event) => onChange(event.currentTarget.value)}
    />
  );
}
