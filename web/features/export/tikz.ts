import { toTreeNode } from "../../draw/PlanTree";
import { drawnTrees, type TreeNode } from "../../draw/Tree";
import type { Session } from "../../state/session";
import { download, fileName } from "../../ui/download";
import { joinTreeNode } from "../search/BestPlan";
import { toTikz } from "./latex";
import { settled } from "./record";

/** The views that show a stage's plan. Others, such as Changes, show trees beside it. */
const PLAN_VIEWS = ["best", "actual", "plan", "fork"];

function treeOnScreen({ root }: Session): TreeNode | undefined {
  const selectors = [...PLAN_VIEWS.map((id) => `[data-view="${id}"]`), "[data-view]"];
  const viewports = selectors.flatMap((view) => [...root.querySelectorAll(`${view} .viewport`)]);
  const shown = viewports.filter((viewport) => viewport.clientWidth > 0);
  return shown.map((viewport) => drawnTrees.get(viewport)).find(Boolean) ?? undefined;
}

/** What the stage's own view would draw, were it in front. */
async function treeOfStep({ run, stage, step }: Session): Promise<TreeNode> {
  const best = stage.value === "search" ? (await run.searchAt(step.value))?.best : undefined;
  return best ? joinTreeNode(best) : toTreeNode((await run.planAt(step.value)).root);
}

export async function saveTikz(session: Session): Promise<void> {
  await settled(session);
  const tree = treeOnScreen(session) ?? (await treeOfStep(session));
  download(`${fileName(session.scenario.value.title)}-plan.tex`, toTikz(tree));
}
