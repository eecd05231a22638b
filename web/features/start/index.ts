import type { Feature } from "../../registry";
import { firstScreen } from "./first-screen";
import { Start } from "./Start";
import { STOP } from "./stops";
import { Tour } from "./Tour";

export default {
  views: [{ id: "start", title: "First screen", component: Start, slots: { start: "main" } }],
  tools: [
    { id: "home", title: "The first screen", place: "brand", action: (session) => session.open(firstScreen) },
  ],
  guide: {
    component: Tour,
    when: (session) => session.get(STOP) !== null && session.place.value === "explore",
  },
} satisfies Feature;
