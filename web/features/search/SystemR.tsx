import { signal } from "@preact/signals";
import { useState } from "preact/hooks";
import type { CandidateView, Formula as FormulaView } from "../../generated";
import { useRun, useSession } from "../../state/hooks";
import { useLinks } from "../../state/links";
import { Card } from "../../ui/Card";
import { classes, plural } from "../../ui/format";
import { Num } from "../../ui/Num";
import { type Row, useNumberWidth, VirtualTable } from "../../ui/VirtualTable";

const ROLES = { cheapest: "role-kept", keptForOrder: "role-subgraph", pruned: "muted" };

/** The candidate whose formula is shown: the one that was chosen at this step, or else the step's own. */
class Opened {
  // A choice outlives an edit, so that its formula follows a drag.
  readonly picked = signal<{ step: number; id: number }>();
}

function useOpened() {
  const session = useSession();
  const step = session.step.value;
  const { picked } = session.service(Opened);
  const own = useRun("passWindow", step, 0, 0).value?.currentId;
  const open = (id: number) => {
    picked.value = { step, id };
  };
  return { opened: picked.value?.step === step ? picked.value.id : own, open };
}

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
    <Card title="Formula" hint={plan} class="formula">
      <table aria-label="Formula">
        <tbody>
          {terms.map(line)}
          <tr class="total">
            <td colSpan={2}>
              cost of {plural(rows, "row")} on {plural(pages, "page")}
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
  const [pass, setPass] = useState<number>();
  const [[first, count], setSight] = useState<[number, number]>([0, 16]);
  const listed = useRun("passWindow", step, first, count, pass).value;
  const { opened, open } = useOpened();
  const costWidth = useNumberWidth(listed?.candidates.map(({ cost }) => cost) ?? [], 92);
  if (!listed) return <Card title="Passes" />;

  function toRow(candidate: CandidateView | undefined): Row | undefined {
    if (!candidate) return undefined;
    const { id, set, plan, cost, order, fate, reason } = candidate;
    return {
      props: {
        class: classes("memo-row", ROLES[fate], id === opened && "selected"),
        onClick: () => open(id),
        ...links.hover({ relations: set }),
      },
      cells: [
        <div key="plan" class="system-r-plan" title={`${plan}\n${reason}`}>
          <div class="clip">{plan}</div>
          <div class="clip note">
            {fate === "cheapest"
              ? `cheapest for ${set.join(", ")}${order ? `; sorted on ${order}` : ""}`
              : reason}
          </div>
        </div>,
        // The click rises to the row; the button is for the keyboard.
        <Num key="cost" value={cost} onClick={() => {}} />,
      ],
    };
  }

  const choice = (
    <select
      class="small no-export"
      aria-label="Pass"
      value={pass ?? 0}
      onChange={(event) => setPass(Number(event.currentTarget.value) || undefined)}
    >
      <option value={0}>this step's pass</option>
      {Array.from({ length: listed.passes }, (_, index) => (
        <option key={index} value={index + 1}>
          pass {index + 1}
        </option>
      ))}
    </select>
  );
  const subject = listed.pass === 1 ? "access paths" : `joins of ${listed.pass} tables`;
  return (
    <Card title="Passes" class="memo system-r-levels" actions={choice}>
      <VirtualTable
        label="Candidate plans"
        columns={[
          { title: `pass ${listed.pass}: ${subject}` },
          { title: "pages", right: true, width: costWidth },
        ]}
        count={listed.total}
        rowHeight={38}
        row={(index) => toRow(listed.candidates[index - listed.first])}
        reveal={listed.current ?? undefined}
        onWindow={(...sight) => setSight(sight)}
      />
      {!listed.complete && <p class="note">This search is so large that some pruned plans are not listed.</p>}
    </Card>
  );
}
