import { type Tool, tools } from "../registry";
import { useSession } from "../state/hooks";
import type { Place } from "../state/moment";
import type { Session } from "../state/session";
import { Theme } from "../state/theme";
import { Button } from "../ui/controls";
import { Icon, IconButton } from "../ui/Icon";
import { Menu, type MenuItem } from "../ui/Menu";
import { ProfileMenu, ScenarioMenu } from "./ScenarioMenu";

const TITLES = { explore: "Explore", "what-if": "What if", diagnose: "Diagnose", learn: "Learn" };

async function openTool(tool: Tool, session: Session) {
  try {
    if (tool.component) session.toggleDialog(tool.id);
    await tool.action?.(session);
  } catch (error) {
    session.report(error);
  }
}

function itemsFor(place: Tool["place"], session: Session, group?: string): MenuItem[] {
  const placed = tools.filter((tool) => tool.place === place && (tool.when?.(session) ?? true));
  return placed.map((tool) => ({
    label: tool.title,
    hint: tool.hint,
    group,
    onSelect: () => openTool(tool, session),
  }));
}

export function Header() {
  const session = useSession();
  const isStart = session.place.value === "start";
  const buttons = itemsFor("header", session);
  const [brand] = itemsFor("brand", session);
  const more = [
    ...itemsFor("export", session, "Export"),
    { group: "Page", label: "Switch theme", onSelect: session.service(Theme).toggle },
    { group: "Page", label: "Help and keys", onSelect: () => session.toggleDialog("help") },
  ];
  return (
    <header class="header">
      <h1>
        <Button title={brand?.label} aria-label="Planscope" onClick={brand?.onSelect}>
          <Icon name="join" size={18} />
          <span>Planscope</span>
        </Button>
      </h1>
      <Places places={["explore", "what-if", "diagnose", "learn"]} />
      <span class="grow" />
      {(!isStart || session.history.past.value.length + session.history.future.value.length > 0) && (
        <History />
      )}
      {!isStart && (
        <span class="header-inputs">
          <ScenarioMenu tools={itemsFor("scenario", session)} />
          <ProfileMenu />
        </span>
      )}
      <span class="header-wide">
        {buttons.map(({ label, hint, onSelect }) => (
          <Button key={label} title={hint} onClick={onSelect}>
            {label}
          </Button>
        ))}
        <Menu class="quiet" label="Export and more" items={more}>
          <Icon name="menu" size={20} />
        </Menu>
      </span>
      <Menu class="quiet header-narrow" label="Menu" items={[...buttons, ...more]}>
        <Icon name="menu" size={20} />
      </Menu>
    </header>
  );
}

/** For an embed that names no views, and so has them all. */
export function EmbedHeader() {
  return (
    <div class="header embedded">
      <Places places={["explore", "what-if"]} />
      <span class="grow" />
      <History />
    </div>
  );
}

function Places({ places }: { places: Exclude<Place, "start">[] }) {
  const session = useSession();
  const Nav = session.standalone ? "nav" : "div";
  return (
    <Nav class="places">
      {places.map((place) => (
        <Button
          key={place}
          aria-current={place === session.place.value ? "page" : undefined}
          onClick={() => session.showPlace(place)}
        >
          {TITLES[place]}
        </Button>
      ))}
    </Nav>
  );
}

function History() {
  const { history, undo, redo } = useSession();
  return (
    <span class="history">
      <IconButton icon="undo" label="Undo" disabled={history.past.value.length === 0} onClick={undo} />
      <IconButton icon="redo" label="Redo" disabled={history.future.value.length === 0} onClick={redo} />
    </span>
  );
}
