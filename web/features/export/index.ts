import type { Feature } from "../../registry";
import { ExportDialog } from "./Findings";
import { FramesDialog } from "./Frames";
import { saveMemo } from "./memo";
import { PictureDialog } from "./Pictures";
import { saveTikz } from "./tikz";

export default {
  tools: [
    {
      id: "findings",
      title: "SQL, hints or the plan…",
      hint: "The order, better statistics, EXPLAIN or plan advice, for your own database",
      place: "export",
      order: 5,
      component: ExportDialog,
    },
    {
      id: "picture",
      title: "Picture…",
      hint: "Any view that is in sight, as SVG or PNG",
      place: "export",
      order: 10,
      component: PictureDialog,
    },
    {
      id: "frames",
      title: "Steps or a sweep…",
      hint: "As a PDF or a GIF",
      place: "export",
      order: 11,
      component: FramesDialog,
    },
    { id: "tikz", title: "Plan as TikZ", place: "export", order: 20, action: saveTikz },
    {
      id: "memo-csv",
      title: "Memo as CSV",
      place: "export",
      order: 21,
      action: (session) => saveMemo(session, "csv"),
    },
    {
      id: "memo-latex",
      title: "Memo as LaTeX",
      place: "export",
      order: 22,
      action: (session) => saveMemo(session, "tex"),
    },
  ],
} satisfies Feature;
