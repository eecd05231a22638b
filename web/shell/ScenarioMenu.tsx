// What is planned, and by whose rules.

import { useComputed } from "@preact/signals";
import { type Example, listExamples, loadExample } from "../registry";
import { useEngine, usePromise, useSession } from "../state/hooks";
import type { Session } from "../state/session";
import { Menu, type MenuItem } from "../ui/Menu";

/** An experiment stays in sight, unless the example is about a step of its own. */
async function openExample(example: Example, session: Session) {
  const moment = await loadExample(example, session);
  const { place, tabs } = session.moment;
  const stays = place === "what-if" && moment.position === undefined;
  session.open({ ...(stays && { place, tabs }), ...moment });
}

/** A menu item for each example. */
function useExamples(): MenuItem[] {
  const session = useSession();
  // The list comes partly from the engine, and must not hold up the first plan.
  const list = useComputed(() =>
    session.shown.value ? listExamples(session).catch(session.report) : undefined,
  ).value;
  const examples = usePromise(() => list, [list]).value ?? [];
  const title = useComputed(() => session.scenario.value.title).value;
  return examples.map((example) => ({
    label: example.title,
    hint: example.hint,
    group: example.group,
    checked: example.title === title,
    onSelect: () => openExample(example, session).catch(session.report),
  }));
}

export function ScenarioMenu({ tools }: { tools: MenuItem[] }) {
  const session = useSession();
  const title = useComputed(() => session.scenario.value.title).value;
  return (
    <Menu class="examples" items={[...tools, ...useExamples()]}>
      <span class="unseen">Examples: </span>
      <span>{title ?? "Your scenario"}</span>
    </Menu>
  );
}

export function ProfileMenu() {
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
