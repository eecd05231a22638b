import { useState } from "preact/hooks";
import * as v from "valibot";
import { textWidth } from "../../draw/text";
import type { CandidateView, Formula as FormulaView } from "../../generated";
import { field } from "../../state/field";
import { useField, useRun, useSession } from "../../state/hooks";
import { useLinks } from "../../state/links";
import { Card } from "../../ui/Card";
import { Select } from "../../ui/controls";
import { classes, formatRows, plural } from "../../ui/format";
import { Num } from "../../ui/Num";
import { type Row, useNumberWidth, VirtualTable } from "../../ui/VirtualTable";

const ROLES = { cheapest: "role-kept", keptForOrder: "role-subgraph", pruned: "muted" };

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
  if (!formula)
    return (
      <Card title="Formula">
        <p class="empty">Choose a plan to see how its cost adds up.</p>
      </Card>
    );

  const { plan, rows, pages, terms, cost, sort } = formula;
  const line = ({ purpose, arithmetic, cost, input }: FormulaView["terms"][number], key: number) => (
    <tr key={key}>
      <td>{purpose}</td>
      <td class="right muted">{arithmetic.includes("×") && `${arithmetic} =`}</td>
      <td class="right">
        <Num value={cost} onClick={input === null ? undefined : () => open(input)} />
      </td>
    </tr>
  );
  return (
    <Card title="Formula" class="formula">
      <p class="plan-subject">
        <b>{plan}</b>
      </p>
      <table aria-label="Formula">
        <tbody>
          {terms.map(line)}
          <tr class="total">
            <td colSpan={2}>
              cost of {formatRows(rows)} on {plural(pages, "page")}
            </td>
            <th class="right">
              <Num value={cost} />
            </th>
          </tr>
          {sort && line({ ...sort, purpose: `then ${sort.purpose}` }, terms.length)}
        </tbody>
      </table>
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
          <div>{plan}</div>
          <div class="note">{remarkOn(candidate)}</div>
        </div>,
        // The click rises to the row; the button is for the keyboard.
        <Num key="cost" value={cost} onClick={() => {}} />,
      ],
    };
  }

  const passes = Array.from(
    { length: listed.passes },
    (_, index) => [index + 1, `pass ${index + 1}`] as const,
  );
  const choice = (
    <Select
      class="small no-export"
      label="Pass"
      value={Math.min(pass, listed.passes)}
      options={[[0, "this step's pass"], ...passes]}
      onChange={(chosen) => setPass(Number(chosen))}
    />
  );
  const texts = listed.candidates.flatMap((candidate) => [candidate.plan, remarkOn(candidate)]);
  const textsWidth = Math.max(0, ...texts.map((text) => textWidth(text, 13)));
  const subject = listed.pass === 1 ? "access paths" : `joins of ${listed.pass} tables`;
  return (
    <Card title="Passes" class="memo" actions={choice}>
      <VirtualTable
        label="Candidate plans"
        columns={[
          { title: `pass ${listed.pass}: ${subject}` },
          { title: "pages", right: true, width: costWidth, sticky: true },
        ]}
        count={listed.total}
        rowHeight={38}
        headHeight={24}
        minWidth={textsWidth + Number.parseFloat(costWidth) + 12}
        row={(index) => toRow(listed.candidates[index - listed.first])}
        reveal={listed.current ?? undefined}
        onWindow={(...sight) => setSight(sight)}
      />
      {!listed.complete && <p class="note">This search is so large that some pruned plans are not listed.</p>}
    </Card>
  );
}
