import type { Feature } from "../../registry";
import { TalkBar, TalkDrawer } from "./Present";

export default {
  tools: [{ id: "present", title: "Present", place: "header", order: 99, component: TalkDrawer }],
  overlay: TalkBar,
} satisfies Feature;
