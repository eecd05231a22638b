import { useState } from "preact/hooks";
import { FILES } from "../../state/files/library";
import { withNeeds } from "../../state/files/needs";
import { usePromise, useSession } from "../../state/hooks";
import { formatPosition, MAX_LINK_LENGTH, toFragment } from "../../state/link";
import type { Moment } from "../../state/moment";
import type { Session } from "../../state/session";
import { readPreference, savePreference } from "../../state/storage";
import { CopyButton } from "../../ui/CopyButton";
import { Button } from "../../ui/controls";
import { Dialog } from "../../ui/Dialog";
import { downloadJson, fileName } from "../../ui/download";
import { formatNumber } from "../../ui/format";
import { Problem } from "../../ui/Problem";
import { Tabs } from "../../ui/Tabs";
import { FilesWarning } from "../import/NeededFiles";
import { inlineJson, savePage } from "./saved-page";
import { ViewPicker } from "./ViewPicker";

const WAYS = [
  { value: "link", label: "Link" },
  { value: "element", label: "Embed" },
  { value: "iframe", label: "iframe" },
] as const;
type Way = (typeof WAYS)[number]["value"];

const ADVICE: Record<Way, string> = {
  link: "The link holds the scenario, the step and the views. It is all after the #, which a browser sends to no server.",
  element:
    "For web pages and reveal.js. One script tag serves any number of embeds, and works from a file too.",
  iframe: "For Quarto, Slidev, a course page, or any other tool that takes an iframe.",
};

const attribute = (text: string) => text.replaceAll("&", "&amp;").replaceAll('"', "&quot;");

/** Where links point: the public address if one was given, or else this page. */
export const baseAddress = () => (readPreference("base") || location.href).replace(/#.*/, "");

function embedCode({ scenario, position = 0, views = [] }: Moment, base: string): string {
  const script = /^https?:/.test(base)
    ? new URL("element.js", /\/$|\.html$/.test(base) ? base : `${base}/`).href
    : "element.js";
  const shown = views.length > 0 ? ` views="${attribute(views.join(" "))}"` : "";
  return `<script src="${attribute(script)}"></script>
<plan-scope${shown} step="${formatPosition(position)}">
  <script type="application/json">${inlineJson(scenario)}</script>
</plan-scope>`;
}

export async function saveAsPage(session: Session): Promise<void> {
  const scenario = session.scenario.value;
  await savePage({ moment: session.moment }, fileName(scenario.title));
  if (scenario.dataset === FILES)
    session.notify("The saved page does not carry your files: send them with it.");
}

export function ShareDialog({ onClose }: { onClose: () => void }) {
  const session = useSession();
  const [way, setWay] = useState<Way>("link");
  const [chosen, setChosen] = useState(session.views.value ?? ["caption", "stage", "timeline"]);
  const [typedBase, setTypedBase] = useState(readPreference("base") ?? "");
  const current = session.scenario.value;
  const sent = usePromise(() => withNeeds(current), [current]).value;
  const scenario = sent ?? current;
  const moment = { ...session.moment, scenario, ...(way !== "link" && { views: chosen }) };
  const makeFragment = async () => toFragment(moment, way === "link" ? {} : { embed: "1" });
  const inputs = [way, chosen, sent, moment.position];
  const fragment = usePromise(() => sent && makeFragment().catch(session.report), inputs).value ?? "";

  const invalid = typedBase !== "" && !(/^https?:\/\//.test(typedBase) && URL.canParse(typedBase));
  const base = (invalid || !typedBase ? location.href : typedBase).replace(/#.*/, "");
  const tooLarge = way !== "element" && fragment.length > MAX_LINK_LENGTH;
  const text = {
    link: base + fragment,
    element: embedCode(moment, base),
    iframe: `<iframe src="${attribute(base + fragment)}" title="Planscope" width="100%" height="560" style="border: 0"></iframe>`,
  }[way];

  return (
    <Dialog
      title="Share"
      onClose={onClose}
      actions={<Tabs label="How to share" options={WAYS} value={way} onChange={setWay} />}
    >
      <p class="muted">{ADVICE[way]}</p>
      <FilesWarning carrier="What you share" scenarios={[current]} />
      {way !== "link" && <ViewPicker chosen={chosen} onChange={setChosen} />}
      {tooLarge ? (
        <Problem
          error={`this scenario is too large for a link: ${formatNumber(fragment.length)} characters, and the limit is ${formatNumber(MAX_LINK_LENGTH)}. Share a file instead.`}
        />
      ) : (
        <textarea
          readOnly
          rows={5}
          aria-label={way === "link" ? "Link" : "Embed code"}
          value={fragment && text}
          onFocus={(event) => event.currentTarget.select()}
        />
      )}
      <div class="row">
        {fragment && !tooLarge && (
          <CopyButton class="primary" text={text} label={way === "link" ? "Copy link" : "Copy embed code"} />
        )}
        <Button onClick={() => downloadJson(fileName(scenario.title), scenario)}>Save the scenario</Button>
        <Button onClick={() => saveAsPage(session).catch(session.report)}>Save as HTML</Button>
      </div>
      <label>
        Public address
        <input
          class="grow"
          type="url"
          placeholder="https://example.org/planscope/"
          value={typedBase}
          onInput={({ currentTarget: field }) => {
            setTypedBase(field.value.trim());
            savePreference("base", field.validity.valid ? field.value.trim() : "");
          }}
        />
      </label>
      <Problem error={invalid && "the public address must be a whole URL, starting with https://"} />
      {/^(file:|http:\/\/(localhost|127\.))/.test(base) && (
        <p class="note">
          This address works on your computer alone. Give the address at which you host Planscope, or send the
          HTML file.
        </p>
      )}
    </Dialog>
  );
}
