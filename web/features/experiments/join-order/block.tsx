// The joins that an experiment on join order is about. A query with subqueries may order several groups apart.

import * as v from "valibot";
import { field } from "../../../state/field";
import { useField, useSession } from "../../../state/hooks";
import { Select } from "../../../ui/controls";
import { formatNames } from "../../../ui/format";

const BLOCK = field("experiments.block", v.optional(v.number()), undefined);

export const NO_JOIN = "This query joins nothing, so there is no order to choose.";

/** The block that was chosen; or else the one whose search the user had stepped into; or else the largest. */
export function useJoinBlock() {
  const session = useSession();
  const [chosen] = useField(BLOCK);
  const searches = session.planned.value?.outline.searches;
  const blocks = (searches ?? [])
    .map((search, number) => ({ ...search, number }))
    .filter(({ stands }) => stands);
  const [position, step] = [session.position.value, session.step.value];
  const isAtStep = typeof position === "number" || position.offset !== undefined;
  const block =
    blocks.find(({ number }) => number === chosen) ??
    blocks.find(({ first, last }) => isAtStep && first <= step && step <= last) ??
    blocks.toSorted((a, b) => b.relations.length - a.relations.length)[0];
  return { block, blocks, joinsNothing: searches?.length === 0 };
}

export function BlockPicker() {
  const session = useSession();
  const { block, blocks } = useJoinBlock();
  if (!block || blocks.length < 2) return null;
  const options = blocks.map(
    ({ number, relations }, index) => [number, `${index + 1}: ${formatNames(relations, 24)}`] as const,
  );
  return (
    <div class="row">
      <span class="muted">This query orders {blocks.length} groups of joins. Shown:</span>
      <Select
        label="Group of joins"
        value={block.number}
        options={options}
        onChange={(number) => session.put(BLOCK, Number(number))}
      />
    </div>
  );
}
