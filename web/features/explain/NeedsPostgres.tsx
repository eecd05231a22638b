import { useSession } from "../../state/hooks";
import { costsAsPostgres, ResolvedSettings } from "../../state/settings";
import { Button } from "../../ui/controls";

/** In place of a view that only PostgreSQL's costs can fill. */
export function NeedsPostgres() {
  const session = useSession();
  const settings = session.service(ResolvedSettings);
  if (!session.planned.value || !settings.find("cost.model")) return null;
  if (costsAsPostgres(session)) {
    const disabled = [settings.value("passes.disabled")].flat();
    const isUnsearched = disabled.includes("join_order") || disabled.includes("all");
    return isUnsearched ? <p class="empty">The pass join_order is off, so no plan has been priced.</p> : null;
  }
  const usePostgres = () =>
    session.edit((draft) => {
      draft.profile = "postgres";
      delete draft.settings?.["cost.model"];
    });
  return (
    <div class="empty no-choice">
      <p>This shows what PostgreSQL would do, and so needs its costs.</p>
      <Button class="no-export" onClick={usePostgres}>
        Plan as PostgreSQL
      </Button>
    </div>
  );
}
