import { useState } from "preact/hooks";
import type { Reason } from "../../generated";
import { useRun, useSession } from "../../state/hooks";
import { useLinks } from "../../state/links";
import { Card } from "../../ui/Card";
import { Button } from "../../ui/controls";
import { plural } from "../../ui/format";
import { Icon } from "../../ui/Icon";
import { Num } from "../../ui/Num";
import { Histogram } from "./Histogram";
import { KnobNumber } from "./KnobNumber";

/** The derivation of what is selected or, failing that, of the step's set or of the whole join. */
export function Why() {
  const session = useSession();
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
        <p class="note">Click an operator or a set of tables to see its arithmetic.</p>
      </Card>
    );
  }
  const { reason, knob } = why;

  return (
    <Card title={`Why ${plural(reason.value, "row")}?`} hint={reason.label} class="why">
      <ul>
        {reason.parts.map((part, index) => (
          <Line key={`${index} ${part.label}`} reason={part} open={reason.parts.length === 1} />
        ))}
      </ul>
      <div class="why-total">
        <span class="mono grow">{reason.arithmetic}</span>
        <span>
          ={" "}
          {knob ? (
            <KnobNumber knob={{ ...knob, stated: true }} edited={knob.stated} />
          ) : (
            <Num value={reason.value} />
          )}
        </span>
      </div>
      {reason.assumption && <p class="note">{reason.assumption}</p>}
    </Card>
  );
}

function Line({ reason, open: first }: { reason: Reason; open?: boolean }) {
  const links = useLinks();
  const [open, setOpen] = useState(first);
  const { label, arithmetic, value, assumption, range, shaded, parts } = reason;
  return (
    <li>
      <Button
        class="why-line"
        aria-expanded={!!open}
        onClick={() => setOpen(!open)}
        {...links.hover(range ? { ranges: [range] } : undefined)}
      >
        <Icon name={open ? "down" : "right"} />
        <span class="why-text grow">
          <span class={open ? undefined : "clip"} title={label}>
            {label}
          </span>
          {!open && <span class="mono muted">{arithmetic}</span>}
        </span>
        <Num value={value} />
      </Button>
      {open && (
        <div class="why-details">
          <p class="mono">{arithmetic}</p>
          {assumption && <p class="note">{assumption}</p>}
          {shaded && <Histogram bars={shaded.bars} shade={[shaded.from, shaded.to]} />}
          <ul>
            {parts.map((part, index) => (
              <Line key={index} reason={part} open={parts.length === 1} />
            ))}
          </ul>
        </div>
      )}
    </li>
  );
}
