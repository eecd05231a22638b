// Small queries and graphs whose costs can be worked out on paper.

import { load } from "planscope";

export const planscope = await load();

// A – B – C, where AB has 100 rows, BC 2,000 and ABC 4,000.
export const chain = {
  relations: { A: 200, B: 50, C: 400 },
  edges: [
    { between: ["A", "B"], selectivity: 0.01 },
    { between: ["B", "C"], selectivity: 0.1 },
  ],
};

export const plan = (graph, settings = {}, profile = "textbook") =>
  planscope.optimize({ version: 1, graph, profile, settings });
export const sentence = (parts) => parts.map(({ text }) => text).join("");

export const outerJoins = (query, settings) =>
  planscope.optimize({
    version: 1,
    profile: "textbook",
    schema: ["a", "b", "c"].map((table) => `CREATE TABLE ${table} (x INTEGER, y INTEGER);`).join(""),
    query,
    settings,
  });
