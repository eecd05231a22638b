import type { Inference } from "../../generated";
import { useRun, useSession } from "../../state/hooks";
import { Caption } from "../../ui/Caption";
import { Card, Scroller } from "../../ui/Card";
import { classes } from "../../ui/format";

export function DependenciesView() {
  const links = useRun("chainAt", useSession().step.value).value ?? [];
  return (
    <Card title="Dependencies" hint="what determines what">
      {links.length > 0 ? <Chain links={links} /> : <p class="empty">This step rests on no dependency.</p>}
    </Card>
  );
}

/** An argument, a link to a row: rows that agree on the left agree on the right, for the reason on the arrow. */
export function Chain({ links }: { links: Inference[] }) {
  const derived = new Set(links.flatMap(({ to }) => to));
  const columns = (names: string[]) =>
    names.map((name) => (
      <code key={name} class={classes("chip", derived.has(name) ? "role-kept" : "role-subgraph")}>
        {name}
      </code>
    ));
  return (
    <Scroller label="The chain of dependencies" class="grow">
      <ol class="chain">
        {links.map(({ from, to, because }, index) => (
          <li key={index}>
            <span class="chain-from">
              {from.length > 0 ? columns(from) : <span class="note">any row</span>}
            </span>
            <span class="chain-arrow note">
              <span class="unseen">determines, by</span>
              <Caption parts={because} />
            </span>
            <span class="chain-to">{columns(to)}</span>
          </li>
        ))}
      </ol>
    </Scroller>
  );
}
