import { toTreeNode } from "../../draw/PlanTree";
import { drawnTrees, type TreeNode } from "../../draw/Tree";
import type { Session } from "../../state/session";
import { download, fileName } from "../../ui/download";
import { joinTreeNode } from "../search/JoinTree";
import { requirePlan } from "./current";
import { toTikz } from "./latex";
import { settled } from "./record";
import { listToTikz } from "./tikz-list";

/** The views that show a stage's plan. Others, such as Changes, show trees beside it. */
const PLAN_VIEWS = ["best", "actual", "plan", "fork"];

function treeOnScreen({ root }: Session) {
  const selectors = [...PLAN_VIEWS.map((id) => `[data-view="${id}"]`), "[data-view]"];
  const trees = selectors.flatMap((view) => [...root.querySelectorAll(`${view} .tree`)]);
  const shown = trees.filter((tree) => tree.clientWidth > 0);
  return shown.map((tree) => drawnTrees.get(tree)).find(Boolean);
}

/** What the stage's own view would draw, were it in front. */
async function treeOfStep({ run, stage, step }: Session): Promise<TreeNode> {
  const best = stage.value === "search" ? (await run.searchAt(step.value))?.best : undefined;
  return best ? joinTreeNode(best) : toTreeNode((await run.planAt(step.value)).root);
}

export async function saveTikz(session: Session): Promise<void> {
  await requirePlan(session);
  await settled(session);
  const { root, rows } = treeOnScreen(session) ?? { root: await treeOfStep(session) };
  download(`${fileName(session.scenario.value.title)}-plan.tex`, rows ? listToTikz(rows) : toTikz(root));
}
