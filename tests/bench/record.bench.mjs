// What it costs to record every step, beside planning the same scenario with nothing recording.

import { load } from "planscope";
import { figure, heading, race, verdict } from "./measure.mjs";

const engine = await load();
const largest = engine.datasetQueries("movies").reduce((a, b) => (b.sql.length > a.sql.length ? b : a));
const graph = (shape, relations) => ({
  graph: engine.generateGraph(shape, relations),
  profile: "textbook",
});
const scenarios = {
  "the longest query on movies": { dataset: "movies", query: largest.sql },
  "star of 17": graph("star", 17),
  "clique of 12": graph("clique", 12),
};

heading("Recording every step");
for (const [name, scenario] of Object.entries(scenarios)) {
  const rounds = { warmUp: 5, rounds: 15 };
  const plan = () => engine.optimize(scenario);
  const runs = Array.from({ length: rounds.warmUp + rounds.rounds }, plan);
  const record = () => {
    const run = runs.pop();
    run.step(0);
    run.free();
  };
  const times = await race({ plain: () => plan().free(), record }, rounds);
  figure(`${name}: planning`, times.plain);
  verdict(`${name}: recording`, times.record / times.plain, "×", { atMost: 2 });
}
