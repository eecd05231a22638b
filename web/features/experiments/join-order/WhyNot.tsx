// Costs a join order of the user's own, and says where it lost to the chosen one.

import { useMemo } from "preact/hooks";
import * as v from "valibot";
import { Tree, type TreeNode } from "../../../draw/Tree";
import { useOwn } from "../../../draw/tree-state";
import type { JoinNode, Judgement, Loss } from "../../../generated";
import { useExperiment } from "../../../state/experiment";
import { field } from "../../../state/field";
import { useEngine, useRun, useSession } from "../../../state/hooks";
import { Caption } from "../../../ui/Caption";
import { Button } from "../../../ui/controls";
import { ExperimentFrame } from "../../../ui/ExperimentFrame";
import { formatApart, plural } from "../../../ui/format";
import { Problem } from "../../../ui/Problem";
import { Table } from "../../../ui/Table";
import { JoinTree, joinTreeNode } from "../../search/JoinTree";
import { BlockPicker, NO_JOIN, useJoinBlock } from "./block";
import { piecesOf } from "./pieces";
import { TreeBuilder } from "./TreeBuilder";

/** A tree is either typed or built, so each way of making it clears the other. */
const ATTEMPT = v.object({
  typed: v.optional(v.string()),
  joins: v.optional(v.array(v.tuple([v.string(), v.string()]))),
  picked: v.optional(v.string()),
});
/** One for each group of joins, by its number. */
const ATTEMPTS = field("why-not.trees", v.record(v.string(), ATTEMPT), {});

export function WhyNotView() {
  const { block, joinsNothing } = useJoinBlock();
  const tables = useEngine("quoteAliases", block?.relations ?? []).value ?? [];
  const chosen = useRun(block && "searchAt", block?.last ?? 0).value;
  const [attempt = {}, setAttempt] = useOwn(ATTEMPTS, String(block?.number));
  const { typed, joins = [], picked } = attempt;
  const pieces = piecesOf(tables, joins);
  const tree = typed || (pieces.length === 1 && pieces[0]?.text) || "";
  const experiment = useExperiment(
    "why-not",
    block && tree.trim() ? { tree, block: block.number } : undefined,
  );
  const judgement = experiment.report;

  function prompt(): string {
    if (joinsNothing) return NO_JOIN;
    if (tree.trim()) return "What would your order cost?";
    if (pieces.length < tables.length) return `Go on: ${plural(pieces.length - 1, "more join")} to make.`;
    return "Would you join the tables in another order? Make it, and see what it costs and where it loses.";
  }

  const controls = block && (
    <>
      <BlockPicker />
      <TreeBuilder
        pieces={pieces}
        picked={picked}
        onPick={(table) => setAttempt({ ...attempt, picked: table })}
        onJoin={(join) => setAttempt({ joins: [...joins, join] })}
      />
      <div class="row">
        <span class="note why-not-help">
          Drag one onto another, or choose two in turn. The second goes on the right.
        </span>
        <Button
          class="small"
          disabled={joins.length === 0}
          onClick={() => setAttempt({ joins: joins.slice(0, -1) })}
        >
          Take back a join
        </Button>
        <Button class="small" disabled={joins.length === 0 && !typed} onClick={() => setAttempt(undefined)}>
          Start again
        </Button>
      </div>
      <textarea
        class="why-not-text"
        aria-label="Your join tree"
        placeholder={`Or type it: ${example(tables)}`}
        rows={1}
        spellcheck={false}
        value={tree}
        onInput={(event) => setAttempt({ typed: event.currentTarget.value })}
      />
      <Problem error={experiment.error} />
    </>
  );
  // An error is in the tree that is being typed, and trying that again would not help.
  return (
    <ExperimentFrame
      title="Why not my plan?"
      experiment={{ ...experiment, error: undefined }}
      sentence={
        <span aria-live="polite">{judgement ? <Caption parts={judgement.verdict} /> : prompt()}</span>
      }
      controls={controls}
    >
      {judgement?.tree && <Judged judgement={judgement} tree={judgement.tree} isOld={experiment.isOld} />}
      {block && !judgement?.tree && chosen?.best && (
        <div class="stack grow why-not-picture">
          <div class="row">
            <h3 class="grow">The order to beat</h3>
            <Button class="small no-export" onClick={() => setAttempt({ typed: chosen.bestOrder })}>
              Start from this order
            </Button>
          </div>
          <JoinTree label="The order to beat" root={chosen.best} />
        </div>
      )}
    </ExperimentFrame>
  );
}

function example([a = "a", b = "b", c]: string[]): string {
  return c ? `${a} JOIN (${b} JOIN ${c})` : `${b} JOIN ${a}`;
}

function markCulprit(node: JoinNode, culprit: number[]): TreeNode {
  const isCulprit = node.relations.join() === culprit.join();
  return {
    ...joinTreeNode(node),
    role: isCulprit ? "bad" : undefined,
    note: isCulprit ? "it lost here" : undefined,
    children: node.children.map((child) => markCulprit(child, culprit)),
  };
}

function Judged({ judgement, tree, isOld }: { judgement: Judgement; tree: JoinNode; isOld: boolean }) {
  const session = useSession();
  const { loss, culprit, plan, canBeForced } = judgement;
  const drawn = useMemo(() => markCulprit(tree, culprit), [tree, culprit]);

  function showLoss({ step, kept }: Loss) {
    session.change(() => {
      if (step !== null) session.goTo(step);
      session.showView("pairs");
      session.select({ relations: kept.set });
    });
  }
  function force(stage: "search" | "run") {
    session.change(() => {
      session.set("search.tree", plan);
      session.update({ place: "explore", position: { stage }, views: undefined });
    });
  }
  return (
    <>
      <div class="stack grow why-not-picture">
        <div class="row">
          <h3 class="grow">Your order</h3>
          <fieldset class="row no-export" aria-label="What to do with it" disabled={isOld}>
            {loss && (
              <Button class="small" onClick={() => showLoss(loss)}>
                Show where it lost
              </Button>
            )}
            {canBeForced && (
              <>
                <Button class="small" onClick={() => force("search")}>
                  Force it
                </Button>
                <Button class="small primary" onClick={() => force("run")}>
                  Force and run it
                </Button>
              </>
            )}
          </fieldset>
        </div>
        <Tree label="Your join tree, costed" root={drawn} firstJoinFirst />
      </div>
      {loss && <LostEntry loss={loss} />}
    </>
  );
}

function LostEntry({ loss: { kept, proposed } }: { loss: Loss }) {
  const costs = formatApart(kept.cost, proposed.cost);
  const rows = [
    ["kept", kept, "role-kept"],
    ["yours", proposed, "role-bad"],
  ] as const;
  const columns = ["plan", `for ${kept.set.join(", ")}`, "cost"];
  return (
    <Table class="marked-plans" label="The memo entry at which it lost" columns={columns} right={[2]}>
      {rows.map(([name, entry, role], index) => (
        <tr key={name}>
          <th scope="row">
            <span class={`chip ${role}`}>{name}</span>
          </th>
          <td>{entry.plan}</td>
          <td class="right">{costs[index]}</td>
        </tr>
      ))}
    </Table>
  );
}
