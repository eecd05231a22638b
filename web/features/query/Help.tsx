import { Dialog } from "../../ui/Dialog";

const KEYS = [
  [["Left", "Right"], "Step back or forward; with Shift, a stage at a time"],
  [["PageUp", "PageDown"], "The same, for clickers; in a talk, the previous or next bookmark"],
  [["Space"], "Play or pause"],
  [["Home", "End"], "First or last step"],
  [["Ctrl Z", "Ctrl Y"], "Undo or redo anything: an edit, a drag, or a change of view"],
  [["Up", "Down", "Enter"], "On a blue number: nudge it, or type it"],
  [["Ctrl wheel"], "Zoom a tree or graph; drag it to pan, or press Shift and an arrow on one of its buttons"],
  [["Esc"], "Close a dialog, drop the selection, or return to all views"],
  [["?"], "This help"],
] as const;

export function HelpDialog({ onClose }: { onClose: () => void }) {
  return (
    <Dialog title="Help" onClose={onClose}>
      <p>
        Planscope is a real SQL optimizer that you can pause. <b>Explore</b> steps through its decisions,{" "}
        <b>What if</b> tries other numbers and methods, <b>Diagnose</b> reads a plan from your database, and{" "}
        <b>Learn</b> has the lessons.
      </p>
      <p>
        The query, statistics, schema and settings are in the pane on the left. Edit them, or drag a blue
        number, and the plan follows. Point at anything to find it in the other views, and click a set or an
        operator for the arithmetic of its estimate. The address always holds what you see.
      </p>
      <p>It runs in this browser. Your queries and data are never uploaded.</p>
      <table aria-label="Keys">
        <tbody>
          {KEYS.map(([keys, action]) => (
            <tr key={action}>
              <th class="keys">
                {keys.map((key) => (
                  <kbd key={key}>{key}</kbd>
                ))}
              </th>
              <td>{action}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </Dialog>
  );
}
