import { useComputed } from "@preact/signals";
import { type Example, listExamples, type Tool, tools } from "../registry";
import { useEngine, usePromise, useSession } from "../state/hooks";
import type { Session } from "../state/session";
import { Theme } from "../state/theme";
import { Button } from "../ui/controls";
import { capitalized } from "../ui/format";
import { Icon, IconButton } from "../ui/Icon";
import { Menu } from "../ui/Menu";

async function openTool(tool: Tool, session: Session) {
  try {
    if (tool.component) session.toggleDialog(tool.id);
    await tool.action?.(session);
  } catch (error) {
    session.report(error);
  }
}

async function openExample(example: Example, session: Session) {
  const moment = await example.load(session);
  session.open({ ...moment, scenario: { title: example.title, ...moment.scenario } });
}

export function Header() {
  const session = useSession();
  const available = tools.filter(({ when }) => when?.(session) ?? true);
  const placed = (place: Tool["place"]) => available.filter((tool) => tool.place === place);
  const items = (place: Tool["place"], group?: string) =>
    placed(place).map((tool) => ({
      label: tool.title,
      hint: tool.hint,
      group,
      onSelect: () => openTool(tool, session),
    }));
  const menu = (place: Tool["place"]) =>
    placed(place).length > 0 && <Menu items={items(place)}>{capitalized(place)}</Menu>;
  const button = (tool: Tool) => (
    <Button
      key={tool.id}
      class={tool.id === "present" ? "primary" : undefined}
      title={tool.hint}
      onClick={() => openTool(tool, session)}
    >
      {tool.title}
    </Button>
  );
  const beforeMenus = placed("header").filter(({ order = 50 }) => order < 80);
  const extras = [
    { icon: "settings", label: "Settings", onSelect: () => session.toggleDialog("settings") },
    { icon: "theme", label: "Switch theme", onSelect: session.service(Theme).toggle },
    { icon: "help", label: "Help and keys", onSelect: () => session.toggleDialog("help") },
  ] as const;

  return (
    <header class="header">
      <h1>
        <Icon name="join" size={18} />
        <span>Planscope</span>
      </h1>
      <Examples />
      <Profiles />
      <History />
      <span class="grow" />
      <span class="header-wide">
        {extras.map(({ icon, label, onSelect }) => (
          <IconButton key={icon} icon={icon} label={label} onClick={onSelect} />
        ))}
        {beforeMenus.map(button)}
        {menu("experiments")}
        {menu("export")}
        {placed("header").slice(beforeMenus.length).map(button)}
      </span>
      <Menu
        class="header-narrow"
        label="Menu"
        items={[
          ...items("header"),
          ...extras,
          ...items("experiments", "Experiments"),
          ...items("export", "Export"),
        ]}
      >
        <Icon name="menu" size={20} />
      </Menu>
    </header>
  );
}

function History() {
  const { past, future, undo, redo } = useSession();
  return (
    <span class="history">
      <IconButton icon="undo" label="Undo" disabled={past.value.length === 0} onClick={undo} />
      <IconButton icon="redo" label="Redo" disabled={future.value.length === 0} onClick={redo} />
    </span>
  );
}

function Examples() {
  const session = useSession();
  // The list comes partly from the engine, and must not hold up the first plan.
  const started = session.shown.value;
  const list = () => (started ? listExamples(session).catch(session.report) : undefined);
  const examples = usePromise(list, [started]).value ?? [];
  const title = useComputed(() => session.scenario.value.title).value;
  const items = examples.map((example) => ({
    label: example.title,
    hint: example.hint,
    group: example.group,
    checked: example.title === title,
    onSelect: () => openExample(example, session).catch(session.report),
  }));
  return (
    <Menu class="examples" items={items}>
      <span class="unseen">Examples: </span>
      <span class="clip">{title ?? "Your scenario"}</span>
    </Menu>
  );
}

function Profiles() {
  const session = useSession();
  const profiles = useEngine("profiles").value ?? [];
  const chosen = useComputed(() => session.scenario.value.profile).value ?? "default";
  const items = profiles.map(({ name, title, purpose }) => ({
    label: title,
    hint: purpose,
    checked: name === chosen,
    onSelect: () => session.edit((draft) => Object.assign(draft, { profile: name })),
  }));
  return (
    <Menu class="profiles" items={items}>
      <span>
        <span class="muted">Profile </span>
        {items.find(({ checked }) => checked)?.label ?? chosen}
      </span>
    </Menu>
  );
}
