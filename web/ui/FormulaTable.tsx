import type { Formula, FormulaTerm } from "../generated";
import { formatNumber, formatRows, plural } from "./format";
import { Num } from "./Num";

/** A cost with its numbers filled in. With `onOpen`, an input's cost leads to its own formula. */
export function FormulaTable({ formula, onOpen }: { formula: Formula; onOpen?: (input: number) => void }) {
  const { plan, rows, pages, terms, cost, startup, sort } = formula;
  const line = ({ purpose, arithmetic, cost, input }: FormulaTerm, key: number) => (
    <tr key={key}>
      <td>{purpose}</td>
      <td class="arithmetic muted">{arithmetic.includes("×") && `${arithmetic}\u00a0=`}</td>
      <td class="right">
        <Num value={cost} onClick={input === null || !onOpen ? undefined : () => onOpen(input)} />
      </td>
    </tr>
  );
  return (
    <div class="formula">
      <p class="plan-subject">
        <b>{plan}</b>
      </p>
      <table aria-label="Formula">
        <tbody>
          {terms.map(line)}
          <tr class="total">
            <td colSpan={2}>
              cost of {formatRows(rows)}
              {pages !== null && ` on ${plural(pages, "page")}`}
              {!!startup && `, with ${formatNumber(startup)} spent before the first`}
            </td>
            <th class="right">
              <Num value={cost} />
            </th>
          </tr>
          {sort && line({ ...sort, purpose: `then ${sort.purpose}` }, terms.length)}
        </tbody>
      </table>
    </div>
  );
}
