import type { Feature } from "../../registry";
import { WhatIf } from "../experiments/WhatIf";

export default {
  views: [{ id: "start", title: "First screen", component: WhatIf, slots: { start: "main" } }],
} satisfies Feature;
