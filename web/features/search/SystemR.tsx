import { useState } from "preact/hooks";
import * as v from "valibot";
import { textWidth } from "../../draw/text";
import type { CandidateView } from "../../generated";
import { field } from "../../state/field";
import { useField, useRun, useSession } from "../../state/hooks";
import { useLinks } from "../../state/links";
import { costsAsPostgres, countsPages } from "../../state/settings";
import { Card } from "../../ui/Card";
import { Select } from "../../ui/controls";
import { FormulaTable } from "../../ui/FormulaTable";
import { classes } from "../../ui/format";
import { Num } from "../../ui/Num";
import { type Row, useNumberWidth, VirtualTable } from "../../ui/VirtualTable";

const ROLES = {
  cheapest: "role-kept",
  keptForOrder: "role-subgraph",
  kept: "role-subgraph",
  pruned: "muted",
};

/** What a line may lose (px) by breaking between words. */
const LONG_WORD = 50;

const natural = v.pipe(v.number(), v.integer(), v.minValue(0));
/** With 0, the step's own. */
const PASS = field("system-r.pass", natural, 0);
/** The candidate that was chosen at a step. It outlives an edit, so that its formula follows a drag. */
const OPENED = field("formula.candidate", v.nullable(v.object({ step: natural, id: natural })), null);

/** The candidate whose formula is shown: the one that was chosen at this step, or else the step's own. */
function useOpened() {
  const session = useSession();
  const step = session.step.value;
  const picked = session.get(OPENED);
  const own = useRun("passWindow", step, 0, 0).value?.currentId;
  const open = (id: number) =>
    session.change(() => {
      session.put(OPENED, { step, id });
      session.showTab("formula");
    });
  return { opened: picked?.step === step ? picked.id : own, open };
}

const remarkOn = ({ fate, set, order, reason }: CandidateView) =>
  fate === "cheapest" ? `cheapest for ${set.join(", ")}${order ? `; sorted on ${order}` : ""}` : reason;

/** A candidate's cost with its numbers filled in. An input's cost opens into its own formula. */
export function Formula() {
  const { opened, open } = useOpened();
  const formula = useRun(typeof opened === "number" && "formula", useSession().step.value, opened ?? 0).value;
  return (
    <Card title="Formula">
      {formula ? (
        <FormulaTable formula={formula} onOpen={open} />
      ) : (
        <p class="empty">Choose a plan to see how its cost adds up.</p>
      )}
    </Card>
  );
}

/** Selinger's passes: every access path and join that was costed, what became of it, and its formula. */
export function Passes() {
  const session = useSession();
  const links = useLinks();
  const step = session.step.value;
  const [pass, setPass] = useField(PASS);
  const [[first, count], setSight] = useState<[number, number]>([0, 16]);
  const listed = useRun("passWindow", step, first, count, pass || undefined).value;
  const { opened, open } = useOpened();
  const costWidth = useNumberWidth(listed?.candidates.map(({ cost }) => cost) ?? [], 64);
  if (!listed) return <Card title="Passes" />;
  // In EXPLAIN's words, a join takes two lines.
  const wraps = costsAsPostgres(session) && listed.pass > 1;

  function toRow(candidate: CandidateView | undefined): Row | undefined {
    if (!candidate) return undefined;
    const { id, set, plan, cost, fate } = candidate;
    return {
      props: {
        class: classes("memo-row", ROLES[fate], id === opened && "selected"),
        onClick: () => open(id),
        ...links.hover({ relations: set }),
      },
      cells: [
        <div key="plan" class="system-r-plan">
          <div class={classes(wraps && "wraps")}>{plan}</div>
          <div class="note">{remarkOn(candidate)}</div>
        </div>,
        // The click rises to the row; the button is for the keyboard.
        <Num key="cost" value={cost} onClick={() => {}} />,
      ],
    };
  }

  const passes = listed.subjects.map((subject, index) => [index + 1, `${index + 1}: ${subject}`] as const);
  const choice = (
    <Select
      class="small no-export"
      label="Pass"
      value={Math.min(pass, listed.passes)}
      options={[[0, "this step's pass"], ...passes]}
      onChange={(chosen) => setPass(Number(chosen))}
    />
  );
  const widths = listed.candidates.flatMap((candidate) => [
    wraps ? textWidth(candidate.plan, 13) / 2 + LONG_WORD : textWidth(candidate.plan, 13),
    textWidth(remarkOn(candidate), 13),
  ]);
  return (
    <Card title="Passes" class="memo" actions={choice}>
      <VirtualTable
        label="Candidate plans"
        columns={[
          { title: `pass ${listed.pass}: ${listed.subjects[listed.pass - 1]}` },
          { title: countsPages(session) ? "pages" : "cost", right: true, width: costWidth, sticky: true },
        ]}
        count={listed.total}
        rowHeight={wraps ? 54 : 38}
        headHeight={24}
        minWidth={Math.max(0, ...widths) + Number.parseFloat(costWidth) + 12}
        row={(index) => toRow(listed.candidates[index - listed.first])}
        reveal={listed.current ?? undefined}
        onWindow={(...sight) => setSight(sight)}
      />
      {listed.total === 0 && <p class="note">The search has not reached this pass yet.</p>}
      {!listed.complete && <p class="note">This search is so large that some pruned plans are not listed.</p>}
    </Card>
  );
}
