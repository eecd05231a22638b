import { useMemo } from "preact/hooks";
import * as v from "valibot";
import { type Decorate, PlanTree } from "../../draw/PlanTree";
import type { DiffLine, LineChange, PlanDiff } from "../../generated";
import { field } from "../../state/field";
import { useField, useRun, useSession } from "../../state/hooks";
import { useLinks } from "../../state/links";
import { Card, Scroller } from "../../ui/Card";
import { classes, plural } from "../../ui/format";
import { Tabs } from "../../ui/Tabs";
import { useCurrentPass } from "./current";
import { Chain } from "./Dependencies";

const SIGNS = { same: "", removed: "−", added: "+" };
const ROLES = { same: undefined, removed: "role-bad", added: "role-kept" };
/** Unchanged lines that are kept on each side of a change. */
const CONTEXT = 1;

const FORM = field("changes.form", v.picklist(["text", "tree", "why", "loss"]), "why");
type Form = typeof FORM.initial;

/** The plan before and after the step's pass. */
export function ChangesView() {
  const { planned, step } = useSession();
  const position = useCurrentPass();
  const pass = planned.value?.outline.passes[position];
  const diff = useRun(pass?.outcome === "changed" && "passDiff", position).value;
  const chain = useRun("chainAt", step.value).value ?? [];
  const loss = useRun("passLoss").value;
  const [chosen, choose] = useField(FORM);

  const forms: { value: Form; label: string }[] = [];
  if (chain.length > 0) forms.push({ value: "why", label: "Reason" });
  forms.push({ value: "text", label: "Text" }, { value: "tree", label: "Tree" });
  if (loss) forms.push({ value: "loss", label: "Lost" });
  const form = forms.some(({ value }) => value === chosen) ? chosen : "text";
  const nothing = pass ? `${pass.name} leaves the plan as it is.` : "Step to a pass to see what it changes.";

  return (
    <Card
      title="Changes"
      actions={<Tabs label="Show the changes as" options={forms} value={form} onChange={choose} />}
    >
      {form === "why" && <Chain links={chain} />}
      {form === "loss" && <p class="note">From the usual final plan to this one:</p>}
      {form === "loss" && loss && <TextDiff lines={loss.diff.lines} />}
      {form === "text" && diff && <TextDiff lines={diff.lines} />}
      {form === "tree" && diff && <TreeDiff diff={diff} />}
      {(form === "text" || form === "tree") && !diff && <p class="empty">{nothing}</p>}
    </Card>
  );
}

/** The lines near a change, and in place of each run of others, its length. */
function withContext(lines: DiffLine[]): (DiffLine | number)[] {
  const shown: (DiffLine | number)[] = [];
  for (const [index, line] of lines.entries()) {
    const near = lines.slice(Math.max(0, index - CONTEXT), index + CONTEXT + 1);
    const last = shown.at(-1);
    if (near.some(({ change }) => change !== "same")) shown.push(line);
    else if (typeof last === "number") shown[shown.length - 1] = last + 1;
    else shown.push(1);
  }
  return shown;
}

function TextDiff({ lines }: { lines: DiffLine[] }) {
  const links = useLinks();
  const shown = useMemo(() => withContext(lines), [lines]);
  // A deep plan is indented less, so that its leaves keep room for their text.
  const depths = shown.flatMap((line) => (typeof line === "number" ? [] : [line.depth]));
  const least = Math.min(...depths);
  const indent = Math.min(2, 12 / Math.max(1, Math.max(...depths) - least));
  return (
    <Scroller label="The plan, with its changes" class="grow plan-diff mono">
      {shown.map((line, index) => {
        if (typeof line === "number")
          return (
            <div key={index} class="plan-diff-gap muted">
              {plural(line, "unchanged operator")}
            </div>
          );
        return (
          <div key={index} {...links.props({ nodes: [line.node] }, ROLES[line.change])}>
            <b>{SIGNS[line.change]}</b>
            <span
              class={classes(line.change === "same" && "muted")}
              style={{ marginLeft: `${(line.depth - least) * indent}ch` }}
            >
              {line.text}
            </span>
          </div>
        );
      })}
    </Scroller>
  );
}

function TreeDiff({ diff }: { diff: PlanDiff }) {
  const [before, after] = useMemo(() => {
    const mark = (change: LineChange, role: "bad" | "kept"): Decorate => {
      const nodes = new Set(diff.lines.filter((line) => line.change === change).map(({ node }) => node));
      return ({ id }) => (nodes.has(id) ? { role, note: change } : undefined);
    };
    return [mark("removed", "bad"), mark("added", "kept")];
  }, [diff]);
  return (
    <div class="plan-diff-trees">
      <section>
        <h3 class="note">Before</h3>
        <PlanTree label="The plan before the pass" root={diff.before} decorate={before} isOther />
      </section>
      <section>
        <h3 class="note">After</h3>
        <PlanTree label="The plan after the pass" root={diff.after} decorate={after} isOther />
      </section>
    </div>
  );
}
