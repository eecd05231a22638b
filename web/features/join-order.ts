import type { Feature } from "../registry";
import { BestPlan } from "../views/join/BestPlan";
import { ForkTree, Relations } from "../views/join/Fork";
import { Memo } from "../views/join/Memo";
import { QueryGraph } from "../views/join/QueryGraph";

export default {
  views: [
    {
      id: "graph",
      title: "Query graph",
      component: QueryGraph,
      slots: { fork: "main", search: "main" },
      order: 10,
    },
    { id: "fork", title: "The tree comes apart", component: ForkTree, slots: { fork: "side" }, order: 10 },
    { id: "relations", title: "Relations", component: Relations, slots: { fork: "below" }, order: 10 },
    { id: "memo", title: "Memo", component: Memo, slots: { search: "below" }, order: 10 },
    { id: "best", title: "Best plan", component: BestPlan, slots: { search: "side" }, order: 10 },
  ],
} satisfies Feature;
