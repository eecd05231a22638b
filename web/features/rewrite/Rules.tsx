import { useLayoutEffect, useRef } from "preact/hooks";
import * as v from "valibot";
import { revealElement } from "../../draw/reveal";
import type { RuleExample } from "../../generated";
import { field } from "../../state/field";
import { useEngine, useField, useSession, useStep } from "../../state/hooks";
import { Card, Scroller } from "../../ui/Card";
import { Button } from "../../ui/controls";
import { classes } from "../../ui/format";
import { Icon } from "../../ui/Icon";
import { useCurrentPass } from "./current";
import { matches, spaced } from "./names";
import { SearchBox } from "./SearchBox";

const SEARCH = field("rules.search", v.string(), "");

/** Every rule in algebra, with a query on which it applies and one on which it must not. */
export function RulesView() {
  const session = useSession();
  const catalog = useEngine("ruleCatalog").value ?? [];
  const [search, setSearch] = useField(SEARCH);

  const step = useStep();
  const position = useCurrentPass();
  const currentPass = session.planned.value?.outline.passes[position]?.name;
  const currentRule = step?.kind === "rule" ? step.rule : undefined;
  const section = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const box = section.current?.parentElement;
    const row = section.current?.querySelector<HTMLElement>(".current") ?? section.current;
    if (box && row) revealElement(box, row);
  }, [currentPass, currentRule, catalog.length]);

  const open = ({ pass, rule }: RuleExample, fires: boolean) =>
    session.engine.ruleExample(pass, rule, fires).then(
      (moment) =>
        session.open({
          ...moment,
          tabs: session.tabs.peek(),
          fields: search ? { [SEARCH.name]: search } : {},
        }),
      session.report,
    );
  const passes = catalog
    .map((pass) => ({
      ...pass,
      examples: pass.examples.filter(({ rule, fires }) =>
        matches(search, [pass.name, pass.description, rule, fires]),
      ),
    }))
    .filter(({ examples }) => examples.length > 0);

  return (
    <Card title="Rules" actions={<SearchBox label="Search the rules" value={search} onChange={setSearch} />}>
      <Scroller label="The rules of each pass" class="grow rule-list">
        {passes.map(({ name, description, examples }) => (
          <section key={name} ref={name === currentPass ? section : undefined}>
            <h3>
              <code>{name}</code>
            </h3>
            <p class="note">{description}</p>
            {examples.map((example) => {
              const title = spaced(example.rule ?? name);
              return (
                <div
                  class={classes("rule", name === currentPass && example.rule === currentRule && "current")}
                  key={title}
                >
                  <span>{title}</span>
                  {[true, false].map((fires) => (
                    <Button
                      key={fires}
                      class="small no-export"
                      title={fires ? example.fires : example.declines}
                      aria-label={`${fires ? "Applies" : "Must not"}: ${title}`}
                      onClick={() => open(example, fires)}
                    >
                      <Icon name={fires ? "check" : "close"} size={11} />
                      {fires ? "Applies" : "Must not"}
                    </Button>
                  ))}
                  {example.algebra && (
                    <span class="muted" role="math" aria-label={example.algebra}>
                      {example.algebra}
                    </span>
                  )}
                </div>
              );
            })}
          </section>
        ))}
        {search && passes.length === 0 && <p class="empty">No rule matches “{search}”.</p>}
      </Scroller>
    </Card>
  );
}
