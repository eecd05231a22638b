import { useComputed } from "@preact/signals";
import { useRef } from "preact/hooks";
import { features, tools } from "../registry";
import { useSession } from "../state/hooks";
import { useSize } from "../ui/hooks";
import { Notices } from "../ui/Notices";
import { ChosenViews } from "./ChosenViews";
import { EmbedHeader, Header } from "./Header";
import { frontInput, Pane } from "./Pane";
import { PlaceViews } from "./PlaceViews";
import { PlanningProblem } from "./PlanningProblem";
import { Timeline } from "./Timeline";

/** Below this width (px), the pane covers the views, and so is not opened unasked. */
const ROOM_FOR_PANE = 1000;
/** Below this one, what a guide leaves holds only one view. */
const ROOM_FOR_VIEWS = 600;

export function App() {
  const session = useSession();
  const { standalone } = session;
  const ref = useRef<HTMLDivElement>(null);
  const { width } = useSize(ref);
  const [chosen, place, isBare] = [session.views.value, session.place.value, session.bare.value];
  const guide = isBare || !standalone ? undefined : features.find(({ guide }) => guide?.when(session))?.guide;
  const hasPane = !chosen && place !== "start";
  const room = width || session.root.clientWidth;
  const mayOpen = !guide && room >= ROOM_FOR_PANE;
  const input = hasPane ? frontInput(session, mayOpen) : undefined;
  const hasHeader = standalone && !isBare;
  const Main = standalone ? "main" : "div";
  return (
    <div
      ref={ref}
      class="app"
      data-place={chosen ? undefined : place}
      // Signals set these directly, so that a new plan does not redraw the whole shell.
      data-generation={useComputed(() => session.planned.value?.generation)}
      data-failed={useComputed(() => session.error.value && true)}
      data-busy={useComputed(() => session.busy.value || undefined)}
    >
      {hasHeader && <Header />}
      {!hasHeader && !chosen && <EmbedHeader />}
      <Main class="body">
        {standalone && isBare && <h1 class="unseen">Planscope</h1>}
        {guide && (
          <div class="guide">
            <guide.component />
          </div>
        )}
        {hasPane && <Pane front={input} />}
        <div class="main" tabIndex={-1}>
          <PlanningProblem inSight={chosen ?? (input ? [input.id] : [])} />
          {chosen ? <ChosenViews ids={chosen} asTabs={!!guide && room < ROOM_FOR_VIEWS} /> : <PlaceViews />}
        </div>
      </Main>
      {(chosen ? chosen.includes("timeline") : place === "explore") && <Timeline />}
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
