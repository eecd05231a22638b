/** Plans a scenario, reads something of the run, and frees it. */
export function using(engine, scenario, read) {
  const run = engine.optimize(scenario);
  try {
    return read(run);
  } finally {
    run.free();
  }
}

export const rowsOf = (engine, scenario) => using(engine, scenario, (run) => run.execute().rows);
