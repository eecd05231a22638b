import { useEffect, useState } from "preact/hooks";
import { useSession } from "../state/hooks";
import { Button } from "./controls";
import { classes } from "./format";
import { IconButton } from "./Icon";

/** A modal dialog covers the page and its notices, so it shows them itself. */
export function Notices() {
  return (
    <div class="notices" role="status">
      <SlowPlan />
      <Notice />
    </div>
  );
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
      <Button class="small" onClick={() => session.cancel()}>
        Cancel
      </Button>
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
