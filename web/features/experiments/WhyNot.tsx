import { signal } from "@preact/signals";
import { useMemo } from "preact/hooks";
import { Tree, type TreeNode } from "../../draw/Tree";
import type { Judgement, Loss } from "../../generated";
import { useExperiment } from "../../state/experiment";
import { useSession } from "../../state/hooks";
import type { Session } from "../../state/session";
import { Caption } from "../../ui/Caption";
import { Button } from "../../ui/controls";
import { ExperimentFrame } from "../../ui/ExperimentFrame";
import { Num } from "../../ui/Num";
import { Problem } from "../../ui/Problem";
import { Table } from "../../ui/Table";
import { useBlock } from "../search/block";
import { JoinTree, joinTreeNode } from "../search/JoinTree";
import { NoJoin } from "../search/QueryGraph";
import { TreeBuilder } from "./TreeBuilder";

/** The tree being tried. It outlives the dialog, so that a look at the memo does not lose it. */
class Draft {
  readonly text = signal("");

  constructor(session: Session) {
    session.watch(() => {
      session.baseline.value;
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
  const rows = [
    ["kept", kept, "role-kept"],
    ["yours", proposed, "role-bad"],
  ] as const;
  const columns = ["", `plans for ${kept.set.join(", ")}`, "cost"];
  return (
    <Table label="The memo entry at which it lost" columns={columns} right={[2]}>
      {rows.map(([name, entry, role]) => (
        <tr key={name} class={role}>
          <th>{name}</th>
          <td>{entry.plan}</td>
          <td class="right">
            <Num value={entry.cost} />
          </td>
        </tr>
      ))}
    </Table>
  );
}

export function WhyNotView() {
  const tree = useSession().service(Draft).text.value;
  const { graph, none } = useBlock();
  const experiment = useExperiment(
    "why-not",
    graph && tree.trim() ? { tree, block: graph.block } : undefined,
  );
  // An error is in the tree that is being typed, so it is shown beside that.
  return (
    <ExperimentFrame title="Why not my plan?" experiment={{ ...experiment, error: undefined }}>
      {none && <NoJoin />}
      <Proposal judgement={experiment.report} error={experiment.error} />
    </ExperimentFrame>
  );
}

function Proposal({ judgement, error }: { judgement?: Judgement; error: unknown }) {
  const session = useSession();
  const { text } = session.service(Draft);
  const { graph, search } = useBlock();
  const drawn = useMemo(() => judgement && markCulprit(judgement), [judgement]);
  if (!graph) return null;

  const aliases = graph.relations.map(({ alias }) => alias);
  const write = (tree: string) => {
    text.value = tree;
  };
  function showLoss({ step, kept }: Loss) {
    if (step !== null) session.goTo(step);
    session.update({ place: "explore", selection: { relations: kept.set } });
    session.showTab("pairs");
  }
  function force(plan: string, stage: "search" | "run") {
    session.set("search.tree", plan);
    session.update({ place: "explore", position: { stage } });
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
            {loss && <Button onClick={() => showLoss(loss)}>Show where it lost</Button>}
            {judgement.canBeForced && (
              <>
                <Button onClick={() => force(judgement.plan, "search")}>Force it</Button>
                <Button class="primary" onClick={() => force(judgement.plan, "run")}>
                  Force and run it
                </Button>
              </>
            )}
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
