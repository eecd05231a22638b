// Everything that may change a plan but never its rows: passes, settings and statistics.

/** What there is to vary, asked of the engine so that a new pass or setting is covered at once. */
export function variables(engine) {
  const scenario = (settings) => ({ version: 1, query: "SELECT 1", settings });
  const accepts = (settings) => {
    try {
      engine.optimize(scenario(settings)).free();
      return true;
    } catch {
      return false;
    }
  };
  const names = new Set();
  engine.optimize(scenario({}), { onPass: (step) => names.add(step.name) }).free();
  const passes = [...names];
  const choicesOf = ({ value, choices }) => choices ?? (typeof value === "boolean" ? [false, true] : []);
  const settings = engine.settings(scenario({})).map((setting) => [setting.key, choicesOf(setting)]);
  return {
    optional: passes.filter((name) => accepts({ "passes.disabled": [name] })),
    movable: passes
      .filter(
        (name) =>
          accepts({ "passes.order": ["top_n", name] }) && accepts({ "passes.order": [name, "top_n"] }),
      )
      .concat("top_n"),
    profiles: engine.profiles().map((profile) => profile.name),
    settings: [
      ...settings.filter(([, choices]) => choices.length > 0),
      ["search.pairBudget", [1, 3, 10]],
      ["search.relationGate", [2, 4]],
      ["search.seed", [1, 2, 3, 4]],
      ["search.samples", [1, 5]],
      ["cost.lookupWeight", [0.001, 100]],
      ["transfer.bitsPerKey", [1, 16]],
    ],
  };
}

/** A scenario's `profile`, `settings` and `statistics`. */
export function beliefs(random, { optional, movable, profiles, settings: known }, tables) {
  const settings = {};
  for (const [key, choices] of known) {
    const physical = /^(cost\.(model|indexes)|search\.algorithm|transfer\.mode)$/.test(key);
    if (random.chance(physical ? 0.5 : 0.1)) settings[key] = random.pick(choices);
  }
  const share = random.pick([0, 0.05, 0.2, 0.5]);
  // Five tables with no filter pushed down are a large cross product, so that pass is off less often.
  settings["passes.disabled"] = optional.filter((name) =>
    random.chance(name === "filter_pushdown" ? share / 3 : share),
  );
  if (random.chance(0.5))
    settings["passes.order"] = random.shuffled(movable).slice(0, random.pick([2, 4, 8, movable.length]));

  const statistics = {};
  for (const table of tables.filter(() => random.chance(0.7))) {
    const rows = random.pick([0, 1, 10, 1000, 1e5, 1e9]);
    const edit = ({ type, nullable }) => ({
      distinct: Math.min(rows, random.pick([1, 2, 50, rows])),
      nullFraction: nullable && rows >= 1000 ? random.pick([0, 0.5, 0.99]) : 0,
      ...(type === "int" &&
        random.chance(0.5) && { min: random.pick([-50, 2]), max: random.pick([2, 3, 900]) }),
    });
    const edited = table.columns.filter(() => rows > 0 && random.chance(0.4));
    statistics[table.name] = {
      rows,
      columns: Object.fromEntries(edited.map((column) => [column.name, edit(column)])),
    };
  }
  return { profile: random.pick(profiles), settings, statistics };
}
