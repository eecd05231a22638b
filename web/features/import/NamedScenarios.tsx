import { signal } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import { momentWithNeeds } from "../../state/files/needs";
import { type NamedScenario, namedScenarios } from "../../state/files/store";
import { countRequest, useSession } from "../../state/hooks";
import { OWN_TITLE } from "../../state/moment";
import { byPlace, placeAfter } from "../../state/records";
import { Button } from "../../ui/controls";
import { IconButton } from "../../ui/Icon";
import { Problem } from "../../ui/Problem";

import { Removed } from "../../ui/Removed";

/** The named scenarios that this visit has forgotten or replaced, which can be brought back. */
const lost = signal<{ name: string; record: NamedScenario; how: string }[]>([]);

function store(name: string, record: NamedScenario | undefined): Promise<void> {
  const old = namedScenarios.all.peek().get(name);
  if (old) lost.value = [...lost.peek(), { name, record: old, how: record ? "replaced" : "removed" }];
  return namedScenarios.set(name, record);
}

export function NamedScenarios({ onClose }: { onClose: () => void }) {
  const session = useSession();
  const [name, setName] = useState("");
  useEffect(() => void namedScenarios.refresh(), []);
  const named = [...namedScenarios.all.value].map(([name, record]) => ({ name, ...record }));
  named.sort(byPlace).reverse();

  const title = name.trim();
  function save(event: Event) {
    event.preventDefault();
    const { scenario, baseline, ...rest } = session.moment;
    momentWithNeeds({
      ...rest,
      scenario: { ...scenario, title },
      baseline: baseline && { ...baseline, title },
    })
      .then(({ scenario, ...screen }) => store(title, { scenario, screen, place: placeAfter(named) }))
      .finally(countRequest(session.root));
    setName("");
  }
  function putBack(loss: (typeof lost.value)[number]) {
    lost.value = lost.value.filter((other) => other !== loss);
    // What has taken its name meanwhile is not lost either.
    void store(loss.name, loss.record);
  }
  function show({ scenario, screen }: NamedScenario) {
    session.open({ ...screen, scenario, fields: { ...screen?.fields, [OWN_TITLE.name]: true } });
    onClose();
  }
  return (
    <section class="stack">
      <h3>Named scenarios</h3>
      <form class="row" onSubmit={save}>
        <input
          class="grow"
          aria-label="A name for the current scenario"
          placeholder="A name for the current scenario"
          value={name}
          onInput={(event) => setName(event.currentTarget.value)}
        />
        <button type="submit" disabled={!title}>
          {named.some((entry) => entry.name === title) ? "Replace" : "Keep"}
        </button>
      </form>
      <Problem error={namedScenarios.problem("a scenario is not kept: save it as a file, under Share")} />
      {lost.value.map((loss) => (
        <Removed key={loss.record.place} how={loss.how} what={loss.name} onUndo={() => putBack(loss)} />
      ))}
      <ul class="file-list">
        {named.map(({ name, ...record }) => (
          <li key={name} class="file-line">
            <Button class="link grow" onClick={() => show(record)}>
              {name}
            </Button>
            {!namedScenarios.isSaved(name) && <span class="chip role-bad">not saved</span>}
            <IconButton icon="close" label={`Forget ${name}`} onClick={() => store(name, undefined)} />
          </li>
        ))}
      </ul>
    </section>
  );
}
