import { useEffect, useState } from "preact/hooks";
import { features, tools } from "../registry";
import { useSession } from "../state/hooks";
import { classes } from "../ui/format";
import { IconButton } from "../ui/Icon";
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
      class={classes("app", error && "stale")}
      data-generation={session.planned.value?.generation}
      data-busy={session.busy.value || undefined}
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
      <div class="notices" role="status">
        <SlowPlan />
        <Notice />
      </div>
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

const SLOW_AFTER = 600;
const NOTICE_TIME = 5000;

function SlowPlan() {
  const session = useSession();
  const busy = session.busy.value && session.planned.value !== undefined;
  const [slow, setSlow] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setSlow(busy), busy ? SLOW_AFTER : 0);
    return () => clearTimeout(timer);
  }, [busy]);
  if (!slow || !busy) return null;
  return (
    <div class="notice">
      Still planning…
      <button type="button" class="small" onClick={() => session.cancel()}>
        Cancel
      </button>
    </div>
  );
}

/** Good news goes away by itself; a problem stays until it is dismissed. */
function Notice() {
  const { notice } = useSession();
  const shown = notice.value;
  const dismiss = () => {
    notice.value = undefined;
  };
  useEffect(() => {
    if (!shown || shown.problem) return;
    const timer = setTimeout(dismiss, NOTICE_TIME);
    return () => clearTimeout(timer);
  });
  if (!shown) return null;
  return (
    <div class={classes("notice", shown.problem && "problem")}>
      {shown.text}
      <IconButton icon="close" label="Dismiss" onClick={dismiss} />
    </div>
  );
}
