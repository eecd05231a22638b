import { signal } from "@preact/signals";
import { useMemo } from "preact/hooks";
import { Tree, type TreeNode } from "../../draw/Tree";
import type { Judgement, Loss } from "../../generated";
import { useRun, useSession } from "../../state/hooks";
import type { Session } from "../../state/session";
import { Caption } from "../../ui/Caption";
import { Card } from "../../ui/Card";
import { Dialog } from "../../ui/Dialog";
import { Num } from "../../ui/Num";
import { Problem } from "../../ui/Problem";
import { JoinTree, joinTreeNode } from "../search/BestPlan";
import { useBlock } from "../search/block";
import { NoJoin } from "../search/QueryGraph";
import { TreeBuilder } from "./TreeBuilder";

/** The tree being tried. It outlives the dialog, so that a look at the memo does not lose it. */
class Draft {
  readonly text = signal("");

  constructor(session: Session) {
    session.watch(() => {
      session.opened.value;
      this.text.value = "";
    });
  }
}

function markCulprit({ tree, culprit }: Judgement): TreeNode | undefined {
  const convert = (node: NonNullable<typeof tree>): TreeNode => ({
    ...joinTreeNode(node),
    role: node.relations.join() === culprit.join() ? "bad" : undefined,
    children: node.children.map(convert),
  });
  return tree ? convert(tree) : undefined;
}

function LostEntry({ loss: { kept, proposed } }: { loss: Loss }) {
  return (
    <table aria-label="The memo entry at which it lost">
      <thead>
        <tr>
          <th />
          <th>plans for {kept.set.join(", ")}</th>
          <th class="right">cost</th>
        </tr>
      </thead>
      <tbody>
        {(
          [
            ["kept", kept, "role-kept"],
            ["yours", proposed, "role-bad"],
          ] as const
        ).map(([name, entry, role]) => (
          <tr key={name} class={role}>
            <th>{name}</th>
            <td>{entry.plan}</td>
            <td class="right">
              <Num value={entry.cost} />
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function WhyNot({ onLeave }: { onLeave?: () => void }) {
  const session = useSession();
  const { text } = session.service(Draft);
  const { graph, search, none } = useBlock();
  const { value: judgement, error } = useRun(
    graph && text.value.trim() !== "" && "whyNot",
    text.value,
    graph?.block,
  );
  const drawn = useMemo(() => judgement && markCulprit(judgement), [judgement]);
  if (!graph) return none ? <NoJoin /> : null;

  const aliases = graph.relations.map(({ alias }) => alias);
  const write = (tree: string) => {
    text.value = tree;
  };
  function showLoss({ step, kept }: Loss) {
    if (step !== null) session.goTo(step);
    session.selection.value = { relations: kept.set };
    session.showTab("pairs");
    onLeave?.();
  }
  function force(plan: string, stage: "search" | "run") {
    session.set("search.tree", plan);
    session.position.value = { stage };
    onLeave?.();
  }
  const loss = judgement?.loss;
  return (
    <div class="split grow">
      <div class="stack">
        <TreeBuilder key={aliases.join()} aliases={aliases} onTree={write} />
        <textarea
          aria-label="Your join tree"
          placeholder="Or type it: a JOIN (b JOIN c)"
          rows={2}
          spellcheck={false}
          value={text.value}
          onInput={(event) => write(event.currentTarget.value)}
        />
        <Problem error={error} />
        <p class="finding" aria-live="polite">
          <Caption parts={judgement?.verdict} />
        </p>
        {loss && <LostEntry loss={loss} />}
        {judgement?.legal && (
          <div class="row no-export">
            {loss && (
              <button type="button" onClick={() => showLoss(loss)}>
                Show where it lost
              </button>
            )}
            <button type="button" onClick={() => force(judgement.plan, "search")}>
              Force it
            </button>
            <button type="button" class="primary" onClick={() => force(judgement.plan, "run")}>
              Force and run it
            </button>
          </div>
        )}
      </div>
      <div class="stack">
        {drawn ? (
          <Tree label="Your join tree, costed" root={drawn} />
        ) : (
          <>
            <p class="note">
              The best plan so far. A legal tree of yours takes its place here, with its costs.
            </p>
            <JoinTree label="The best plan so far" root={search.best} />
          </>
        )}
      </div>
    </div>
  );
}

export const WhyNotView = () => (
  <Card title="Why not my plan?">
    <WhyNot />
  </Card>
);

export const WhyNotDialog = ({ onClose }: { onClose: () => void }) => (
  <Dialog title="Why not my plan?" size="wide" onClose={onClose}>
    <WhyNot onLeave={onClose} />
  </Dialog>
);
