// The one control for stages and time.

import { useState } from "preact/hooks";
import type { Field } from "../state/field";
import { useSession } from "../state/hooks";
import { Player, SPEED, SPEEDS, STRIDE, STRIDES } from "../state/player";
import { Button } from "../ui/controls";
import { formatNumber, parseNumber } from "../ui/format";
import { IconButton } from "../ui/Icon";
import { Menu } from "../ui/Menu";
import { Track } from "./TimelineTrack";

export function Timeline() {
  const session = useSession();
  const player = session.service(Player);
  return (
    <section class="timeline" aria-label="Timeline">
      <div class="timeline-controls">
        <IconButton class="" icon="previous" label="Step back" onClick={() => player.move(-1)} />
        <Button class="primary play" onClick={player.toggle}>
          {session.playing.value ? "Pause" : "Play"}
        </Button>
        <IconButton class="" icon="next" label="Step forward" onClick={() => player.move(1)} />
        <StrideMenu />
        <StepField />
      </div>
      <Track />
    </section>
  );
}

function StrideMenu() {
  const session = useSession();
  const choices = <T,>(group: string, field: Field<T>, values: readonly T[], label: (value: T) => string) =>
    values.map((value) => ({
      group,
      label: label(value),
      checked: value === session.get(field),
      onSelect: () => session.put(field, value),
    }));
  const items = [
    ...choices("Step by", STRIDE, STRIDES, String),
    ...choices("Speed", SPEED, SPEEDS, (speed) => `${formatNumber(speed)}×`),
  ];
  return (
    <Menu class="stride" items={items}>
      By {session.get(STRIDE)}
    </Menu>
  );
}

function StepField() {
  const session = useSession();
  const last = formatNumber(session.service(Player).lastStep);
  const shown = formatNumber(session.step.value);
  // A new plan or a new step must not overwrite what is being typed.
  const [draft, setDraft] = useState<string>();

  function finish(input: HTMLInputElement) {
    setDraft(undefined);
    input.setCustomValidity("");
  }

  function submit(input: HTMLInputElement) {
    const typed = parseNumber(input.value);
    if (Number.isInteger(typed)) {
      session.goTo(typed);
      return finish(input);
    }
    input.setCustomValidity(`Which step? Type a whole number from 0 to ${last}.`);
    input.reportValidity();
  }

  return (
    <label class="step-field note">
      <span>Step</span>
      <input
        class="small"
        aria-label="Go to step"
        inputMode="numeric"
        data-draft={draft === undefined ? undefined : ""}
        style={{ width: `calc(${last.length}ch + 20px)` }}
        value={draft ?? shown}
        onFocus={({ currentTarget }) => currentTarget.select()}
        onInput={({ currentTarget }) => {
          setDraft(currentTarget.value);
          currentTarget.setCustomValidity("");
        }}
        onChange={({ currentTarget }) => submit(currentTarget)}
        onBlur={({ currentTarget }) => finish(currentTarget)}
      />
      <span>of {last}</span>
    </label>
  );
}
