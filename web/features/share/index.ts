import type { Feature } from "../../registry";
import { readNumberedStep } from "./numbered-step";
import { ShareDialog, saveAsPage } from "./Share";

export default {
  tools: [
    { id: "share", title: "Share", place: "header", order: 90, component: ShareDialog },
    {
      id: "html",
      title: "Save as HTML",
      hint: "All of Planscope with this scenario, for use offline",
      place: "export",
      order: 90,
      action: saveAsPage,
    },
  ],
  readLink: readNumberedStep,
} satisfies Feature;
