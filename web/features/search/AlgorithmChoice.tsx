import type { SearchProgress } from "../../generated";
import { useEngine, useSession } from "../../state/hooks";
import { ResolvedSettings } from "../../state/settings";
import { Button } from "../../ui/controls";
import { Menu } from "../../ui/Menu";

/** The algorithm that is asked for, with the one that ran if that is another; or the forced tree that stands in its place. */
export function AlgorithmChoice({
  progress: { forced, fallbacks, algorithm },
}: {
  progress: SearchProgress;
}) {
  const session = useSession();
  const algorithms = useEngine("algorithms").value ?? [];
  if (forced)
    return (
      <Button class="small no-export" onClick={() => session.set("search.tree", undefined)}>
        Release the forced tree
      </Button>
    );

  const asked = session.service(ResolvedSettings).value("search.algorithm");
  const items = algorithms.map(({ name, title, description, exhaustive }) => ({
    group: exhaustive ? "Exact: try every order that they allow" : "Heuristics: quick, but may miss the best",
    label: title,
    hint: description,
    checked: name === asked,
    onSelect: () => session.set("search.algorithm", name),
  }));
  return (
    <span class="row algorithm-choice">
      {fallbacks.length > 0 && (
        <span>
          <b>{algorithm}</b> took over<span class="no-export"> from</span>
        </span>
      )}
      <Menu class="small no-export" items={items}>
        <span class="unseen">Algorithm: </span>
        {items.find(({ checked }) => checked)?.label ?? algorithm}
      </Menu>
    </span>
  );
}
