import { useEffect, useState } from "preact/hooks";
import type { Scenario } from "../../generated";
import { withNeeds } from "../../state/files/needs";
import { namedScenarios } from "../../state/files/store";
import { countRequest, useSession } from "../../state/hooks";
import { byPlace, placeAfter } from "../../state/records";
import { Button } from "../../ui/controls";
import { IconButton } from "../../ui/Icon";
import { Problem } from "../../ui/Problem";

export function NamedScenarios({ onClose }: { onClose: () => void }) {
  const session = useSession();
  const [name, setName] = useState("");
  useEffect(() => void namedScenarios.refresh(), []);
  const named = [...namedScenarios.all.value].map(([name, record]) => ({ name, ...record }));
  named.sort(byPlace).reverse();

  const title = name.trim();
  function save(event: Event) {
    event.preventDefault();
    withNeeds({ ...session.scenario.peek(), title })
      .then((scenario) => namedScenarios.set(title, { scenario, place: placeAfter(named) }))
      .finally(countRequest(session.root));
    setName("");
  }
  function show(scenario: Scenario) {
    session.open({ scenario });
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
      <ul class="file-list">
        {named.map(({ name, scenario }) => (
          <li key={name} class="file-line">
            <Button class="link clip grow" onClick={() => show(scenario)}>
              {name}
            </Button>
            {!namedScenarios.isSaved(name) && <span class="chip role-bad">not saved</span>}
            <IconButton
              icon="close"
              label={`Forget ${name}`}
              onClick={() => namedScenarios.set(name, undefined)}
            />
          </li>
        ))}
      </ul>
    </section>
  );
}
