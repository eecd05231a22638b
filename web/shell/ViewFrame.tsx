import type { ComponentChildren } from "preact";
import { useErrorBoundary } from "preact/hooks";
import type { View } from "../registry";
import { useSession } from "../state/hooks";
import type { Session } from "../state/session";
import { Card, CardChrome } from "../ui/Card";
import { Button } from "../ui/controls";
import { IconButton } from "../ui/Icon";
import { Menu } from "../ui/Menu";
import { Problem } from "../ui/Problem";

/** With more views than this, the later ones are in a menu. */
const MOST_TABS = 5;

export function frontOf(views: View[], { tabs }: Session): View | undefined {
  const chosen = tabs.value.find((id) => views.some((view) => view.id === id));
  return views.find(({ id }) => id === chosen) ?? views[0];
}

interface ViewFrameProps {
  views: View[];
  class?: string;
  /** In place of the buttons that export and enlarge. */
  closer?: ComponentChildren;
}

/** One slot of the page, holding the front one of some views. */
export function ViewFrame({ views, class: style = "", closer }: ViewFrameProps) {
  const session = useSession();
  const view = frontOf(views, session);
  if (!view) return null;
  const tabs = views.length > 1 ? <ViewTabs views={views} front={view} /> : undefined;
  const hasButtons = session.standalone && !session.bare.value && view.id !== "start";
  const buttons = (
    <span class="card-buttons no-export">
      {hasButtons && <ViewButtons view={view} />}
      {closer}
    </span>
  );
  return (
    <div class={`view ${style}`} data-view={view.id}>
      <CardChrome.Provider value={{ tabs, buttons }}>
        <Guard key={view.id} title={view.title}>
          <view.component />
        </Guard>
      </CardChrome.Provider>
    </div>
  );
}

function ViewTabs({ views, front }: { views: View[]; front: View }) {
  const session = useSession();
  const first = views.length > MOST_TABS ? views.slice(0, MOST_TABS - 2) : views;
  const rest = views.slice(first.length);

  function show(id: string) {
    const hadKeys = session.root.querySelector(":focus-visible") !== null;
    session.showTab(id);
    // The tabs are part of the card, which has just been replaced.
    const tab = () =>
      session.root.querySelector<HTMLElement>(`[data-view="${id}"] .card-tabs [aria-pressed=true]`);
    if (hadKeys) requestAnimationFrame(() => tab()?.focus());
  }

  const items = rest.map(({ id, title, hint }) => ({
    label: title,
    hint,
    checked: id === front.id,
    onSelect: () => show(id),
  }));
  return (
    <fieldset class="card-tabs" aria-label="Views">
      {(first.includes(front) ? first : [...first, front]).map(({ id, title, hint }) => (
        <Button key={id} title={hint} aria-pressed={id === front.id} onClick={() => show(id)}>
          {title}
        </Button>
      ))}
      {rest.length > 0 && (
        <Menu class="no-export" items={items}>
          More
        </Menu>
      )}
    </fieldset>
  );
}

function ViewButtons({ view: { id, title } }: { view: View }) {
  const session = useSession();
  if (session.views.value)
    return (
      <IconButton
        icon="shrink"
        label="Back to all views"
        onClick={() => session.update({ views: undefined })}
      />
    );

  const enlarged = session.place.value === "explore" ? ["caption", id, "timeline"] : [id];
  return (
    <span class="on-hover">
      <IconButton
        icon="download"
        label={`Export: ${title}`}
        onClick={() => session.showDialog("picture", id)}
      />
      <IconButton
        icon="expand"
        label={`Enlarge: ${title}`}
        onClick={() => session.update({ views: enlarged })}
      />
    </span>
  );
}

/** A view that throws must not take the page, and the user's work, with it. */
function Guard({ title, children }: { title: string; children: ComponentChildren }) {
  const [error, retry] = useErrorBoundary((thrown) => console.error(thrown));
  if (!error) return <>{children}</>;
  return (
    <Card title={title}>
      <Problem error={error} />
      <Button onClick={retry}>Try again</Button>
    </Card>
  );
}
