import type { ComponentChildren } from "preact";
import { useErrorBoundary } from "preact/hooks";
import type { View } from "../registry";
import { useSession } from "../state/hooks";
import { Card, CardChrome } from "../ui/Card";
import { Button } from "../ui/controls";
import { IconButton } from "../ui/Icon";
import { Problem } from "../ui/Problem";
import { Tabs } from "../ui/Tabs";

/** One place on the page, holding the front one of some views. */
export function ViewFrame({ views, class: style = "" }: { views: View[]; class?: string }) {
  const session = useSession();
  const chosen = session.tabs.value.find((id) => views.some((view) => view.id === id));
  const view = views.find(({ id }) => id === chosen) ?? views[0];
  if (!view) return null;

  const options = views.map(({ id, title }) => ({ value: id, label: title }));
  const tabs =
    views.length > 1 ? <Tabs label="Views" options={options} value={view.id} onChange={show} /> : undefined;
  const enlarged = session.views.value !== undefined;
  const buttons = session.standalone && !session.bare.value && (
    <span class="card-buttons no-export">
      <IconButton icon="download" label={`Export: ${view.title}`} onClick={() => exportPicture(view.id)} />
      <IconButton
        icon={enlarged ? "shrink" : "expand"}
        label={enlarged ? "Back to all views" : `Enlarge: ${view.title}`}
        onClick={() => {
          session.views.value = enlarged ? undefined : ["caption", view.id, "timeline"];
        }}
      />
    </span>
  );

  function exportPicture(id: string) {
    session.showTab(id);
    session.showDialog("picture");
  }

  function show(id: string) {
    session.showTab(id);
    // The tabs are part of the card, which has just been replaced.
    requestAnimationFrame(() =>
      session.root.querySelector<HTMLElement>(`[data-view="${id}"] .tabs [aria-pressed=true]`)?.focus(),
    );
  }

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
