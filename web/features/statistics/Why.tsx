import * as v from "valibot";
import type { Reason } from "../../generated";
import { field } from "../../state/field";
import { useField, useRun, useSession } from "../../state/hooks";
import { useLinks } from "../../state/links";
import { Card } from "../../ui/Card";
import { Button } from "../../ui/controls";
import { formatNumber, formatRows } from "../../ui/format";
import { Icon } from "../../ui/Icon";
import { Num } from "../../ui/Num";
import { useEditor } from "./editor";
import { Histogram } from "./Histogram";
import { KnobNumber } from "./KnobNumber";

/** The lines that were folded or unfolded, each by its path of places, and the derivation that they are of. */
const TOGGLED = field("why.toggled", v.object({ of: v.string(), paths: v.array(v.string()) }), {
  of: "",
  paths: [],
});

/** The derivation of what is selected or, failing that, of the step's set or of the whole join. */
export function Why() {
  const session = useSession();
  const editor = useEditor();
  const { relations, node } = session.selection.value ?? {};
  const step = session.step.value;
  const subject = relations ?? node;
  const at = node === undefined ? undefined : step;
  const chosen = useRun(subject !== undefined && "why", subject ?? [], at).value;
  const own = useRun("whyAt", step).value;
  const why = chosen ?? own;
  if (!why) {
    return (
      <Card title="Why this many rows?">
        <p class="note">Click a step of the plan, or a set of tables, to see how its rows were estimated.</p>
      </Card>
    );
  }
  const { reason, knob } = why;

  return (
    <Card title={`Why ${formatRows(reason.value)}?`} class="why">
      <div class="why-total">
        <b class="grow">{reason.label}</b>
        {knob?.stated && (
          <Button
            class="small no-export"
            onClick={() => editor.set({ parameter: knob.parameter, value: null })}
          >
            Estimate it again
          </Button>
        )}
        <span>
          {knob ? (
            <KnobNumber knob={{ ...knob, stated: true }} edited={knob.stated} />
          ) : (
            <Num value={reason.value} />
          )}{" "}
          {reason.value === 1 ? "row" : "rows"}
        </span>
      </div>
      <Working reason={reason} of={reason.label} path="" />
    </Card>
  );
}

interface Place {
  reason: Reason;
  /** The label of the whole derivation. */
  of: string;
  path: string;
}

/** A product of more numbers than this is read more easily down the lines than across. */
const LONGEST_PRODUCT = 8;

/** The × or ÷ before each part, if the arithmetic is no more than their product. */
function signsOf({ arithmetic, parts }: Reason): string[] | undefined {
  const terms = arithmetic.split(/ (?=[×÷] )/);
  const numbers = terms.map((term) => term.replace(/^[×÷] /, ""));
  const isProduct = numbers.join(" ") === parts.map(({ value }) => formatNumber(value)).join(" ");
  return isProduct ? terms.map((term, at) => (at === 0 ? "" : term.charAt(0))) : undefined;
}

/** A number's arithmetic, what it assumes, and a line for each number in it. */
function Working({ reason, of, path }: Place) {
  const { arithmetic, assumption, shaded, parts } = reason;
  const signs = signsOf(reason);
  return (
    <div class="why-working">
      {signs && signs.length > LONGEST_PRODUCT ? (
        <p class="note">These {signs.length} numbers, multiplied and divided in turn:</p>
      ) : (
        <p class="mono">= {arithmetic}</p>
      )}
      {assumption && <p class="note">{assumption}</p>}
      {shaded && <Histogram bars={shaded.bars} shade={[shaded.from, shaded.to]} />}
      {parts.length > 0 && (
        <ul>
          {parts.map((part, index) => (
            <Line
              key={index}
              reason={part}
              of={of}
              path={`${path}/${index}`}
              sign={signs?.[index]}
              isOnly={parts.length === 1}
            />
          ))}
        </ul>
      )}
    </div>
  );
}

function Line({ sign, isOnly, ...place }: Place & { sign: string | undefined; isOnly: boolean }) {
  const links = useLinks();
  const [toggled, setToggled] = useField(TOGGLED);
  const { reason, of, path } = place;
  const paths = toggled.of === of ? toggled.paths : [];
  const isToggled = paths.includes(path);
  const isOpen = isOnly !== isToggled;

  function toggle() {
    const next = isToggled ? paths.filter((other) => other !== path) : [...paths, path];
    setToggled(next.length > 0 ? { of, paths: next } : TOGGLED.initial);
  }

  return (
    <li>
      <Button
        class="why-line"
        aria-expanded={isOpen}
        onClick={toggle}
        {...links.hover(reason.range ? { ranges: [reason.range] } : undefined)}
      >
        <Icon name={isOpen ? "down" : "right"} />
        <span class="why-text grow">
          <span>{reason.label}</span>
          {!isOpen && <span class="mono muted">{reason.arithmetic}</span>}
        </span>
        <span class="num">
          {sign && <span class="muted">{sign} </span>}
          <Num value={reason.value} />
        </span>
      </Button>
      {isOpen && <Working {...place} />}
    </li>
  );
}
