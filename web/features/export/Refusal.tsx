import { useSession } from "../../state/hooks";
import { Button } from "../../ui/controls";
import { Problem } from "../../ui/Problem";
import { whyNoPlan } from "./current";

/** Says why nothing can be exported, and leads to the cause. */
export function Refusal({ onClose }: { onClose: () => void }) {
  const session = useSession();
  const refusal = whyNoPlan(session);
  if (!refusal) return null;
  function openQuery() {
    onClose();
    session.showView("query");
  }
  return (
    <>
      <Problem error={refusal} />
      <div class="row">
        <Button onClick={openQuery}>Open the query</Button>
      </div>
    </>
  );
}
