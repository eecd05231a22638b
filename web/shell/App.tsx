import { useComputed } from "@preact/signals";
import { features, tools } from "../registry";
import { useSession } from "../state/hooks";
import { classes } from "../ui/format";
import { Notices } from "../ui/Notices";
import { Problem } from "../ui/Problem";
import { Header } from "./Header";
import { Timeline } from "./Timeline";
import { ChosenViews, Workspace } from "./Workspace";

export function App() {
  const session = useSession();
  const { standalone } = session;
  const chosen = session.views.value;
  const error = session.error.value;
  const Main = standalone ? "main" : "div";
  return (
    <div
      class={classes("app", (error || session.awaitsData.value) && "stale")}
      // Signals set these directly, so that a new plan does not redraw the whole shell.
      data-generation={useComputed(() => session.planned.value?.generation)}
      data-busy={useComputed(() => session.busy.value || undefined)}
    >
      {standalone && !session.bare.value && <Header />}
      <Main class="main">
        {standalone && session.bare.value && <h1 class="unseen">Planscope</h1>}
        {chosen ? <ChosenViews ids={chosen} /> : <Workspace />}
        {chosen && !chosen.includes("query") && <Problem error={error} />}
      </Main>
      {(!chosen || chosen.includes("timeline")) && <Timeline />}
      <OpenTool />
      {features.map(({ overlay: Overlay }, index) => Overlay && <Overlay key={index} />)}
      <Notices />
    </div>
  );
}

function OpenTool() {
  const { dialog } = useSession();
  const tool = tools.find(({ id }) => id === dialog.value);
  const close = () => {
    if (dialog.value === tool?.id) dialog.value = undefined;
  };
  return tool?.component ? <tool.component key={tool.id} onClose={close} /> : null;
}
