import { BloomDialog } from "../beyond/Bloom";
import { MeasureDialog } from "../beyond/Measure";
import { RobustnessDialog } from "../beyond/Robustness";
import { Techniques } from "../beyond/Techniques";
import { Transfer } from "../beyond/Transfer";
import type { Feature } from "../registry";

export default {
  views: [
    { id: "transfer", title: "Filters", component: Transfer, slots: { run: "main" }, order: 30 },
    { id: "techniques", title: "Techniques", component: Techniques, slots: { run: "below" }, order: 30 },
  ],
  tools: [
    {
      id: "bloom",
      title: "Bloom filter",
      hint: "Watch keys set and probe bits",
      place: "experiments",
      order: 70,
      component: BloomDialog,
    },
    {
      id: "robustness",
      title: "Robustness",
      hint: "Random join orders, with and without transfer",
      place: "experiments",
      order: 71,
      component: RobustnessDialog,
    },
    {
      id: "measure",
      title: "Run a workload",
      hint: "Many queries under two configurations",
      place: "experiments",
      order: 72,
      component: MeasureDialog,
    },
  ],
} satisfies Feature;
