import { useState } from "preact/hooks";
import type { Scenario } from "../../generated";
import { views } from "../../registry";
import { carriedBy, isSent, listCarried, type Sending, toSend } from "../../state/carried";
import { FILES } from "../../state/files/library";
import { momentWithNeeds, withNeeds } from "../../state/files/needs";
import { usePromise, useSession } from "../../state/hooks";
import { MAX_LINK_LENGTH, toFragment } from "../../state/link";
import type { Moment } from "../../state/moment";
import type { Session } from "../../state/session";
import { readPreference, savePreference } from "../../state/storage";
import { CopyButton } from "../../ui/CopyButton";
import { Button, Checkbox } from "../../ui/controls";
import { Dialog } from "../../ui/Dialog";
import { downloadJson, fileName } from "../../ui/download";
import { capitalized, formatNumber } from "../../ui/format";
import { Problem } from "../../ui/Problem";
import { Tabs } from "../../ui/Tabs";
import { FilesWarning } from "../import/NeededFiles";
import { Editor } from "../statistics/editor";
import { elementCode, iframeCode } from "./embed-code";
import { embedded } from "./embedded";
import { savePage } from "./saved-page";
import { ViewPicker, viewsInSight } from "./ViewPicker";

const WAYS = [
  { value: "link", label: "Link" },
  { value: "element", label: "Embed" },
  { value: "iframe", label: "iframe" },
] as const;
type Way = (typeof WAYS)[number]["value"];

const ADVICE: Record<Way, string> = {
  link: "The link opens this very screen: the query, its schema and statistics, and what you have set in the views. It is all after the #, which a browser sends to no server.",
  element:
    "For web pages and reveal.js. One script tag serves any number of embeds, and works from a file too.",
  iframe: "For Quarto, Slidev, a course page, or any other tool that takes an iframe.",
};

const WRITERS: Record<Way, (made: { moment: Moment; fragment: string }, base: string) => string> = {
  link: ({ fragment }, base) => base + fragment,
  element: ({ moment }, base) => elementCode(moment, base),
  iframe: ({ moment, fragment }, base) => iframeCode(moment, base + fragment),
};

/** Where links point: the public address if one was given, or else this page. */
export const baseAddress = () => (readPreference("base") || location.href).replace(/#.*/, "");

const saveScenario = async (scenario: Scenario) =>
  downloadJson(fileName(scenario.title), await withNeeds(scenario));

export async function saveAsPage(session: Session): Promise<void> {
  const { moment } = session;
  await savePage({ moment: toSend(moment, { views }) }, fileName(moment.scenario.title));
  const leftOut = listCarried([moment], { views }, "left out");
  const remarks = [
    leftOut && `The saved page leaves out ${leftOut}. Share can save one with more.`,
    moment.scenario.dataset === FILES && "The saved page does not carry your files: send them with it.",
  ].filter(Boolean);
  if (remarks.length > 0) session.notify(remarks.join(" "));
}

interface CarriedListProps {
  moment: Moment;
  sending: Sending;
  onChange: (choices: Sending["choices"]) => void;
}

/** The sender's own material. What is not on their screen starts unticked. */
function CarriedList({ moment, sending, onChange }: CarriedListProps) {
  const carried = carriedBy(moment, sending);
  if (carried.length === 0) return null;
  return (
    <fieldset class="share-carried">
      <legend>Send with it</legend>
      {carried.map((each) => (
        <Checkbox
          key={each.id}
          checked={isSent(each, sending)}
          onChange={(on) => onChange({ ...sending.choices, [each.id]: on })}
        >
          {capitalized(each.words)}
        </Checkbox>
      ))}
    </fieldset>
  );
}

export function ShareDialog({ onClose }: { onClose: () => void }) {
  const session = useSession();
  const [way, setWay] = useState<Way>("link");
  const [ticked, setTicked] = useState<string[]>();
  const [choices, setChoices] = useState<Sending["choices"]>();
  const [typedBase, setTypedBase] = useState(readPreference("base") ?? "");
  const current = session.moment;
  const chosen = ticked ?? viewsInSight(session);
  const whole = way === "link" ? current : embedded(current, chosen);
  const sending = { views, choices, isBare: way !== "link" };

  const key = JSON.stringify([way, chosen, choices]);
  const { value: made, error } = usePromise(async () => {
    const moment = await momentWithNeeds(toSend(whole, sending));
    return { key, moment, fragment: await toFragment(moment, way === "link" ? {} : { embed: "1" }) };
  }, [current, key]);

  const invalid = typedBase !== "" && !(/^https?:\/\//.test(typedBase) && URL.canParse(typedBase));
  const base = (invalid || !typedBase ? location.href : typedBase).replace(/#.*/, "");
  // The last link may hold what has just been left out.
  const text = made?.key === key ? WRITERS[way](made, base) : "";
  const refusal = findRefusal();

  function findRefusal(): string | undefined {
    if (way !== "link" && chosen.length === 0) return "tick the views to show";
    const length = made?.fragment.length ?? 0;
    if (way !== "element" && length > MAX_LINK_LENGTH)
      return `this is too large for a link: ${formatNumber(length)} characters, and the limit is ${formatNumber(MAX_LINK_LENGTH)}. Share a file instead.`;
  }

  return (
    <Dialog
      title="Share"
      onClose={onClose}
      actions={<Tabs label="How to share" options={WAYS} value={way} onChange={setWay} />}
    >
      <p class="muted">{ADVICE[way]}</p>
      <FilesWarning carrier="What you share" scenarios={[current.scenario]} />
      {way !== "link" && <ViewPicker chosen={chosen} onChange={setTicked} />}
      <CarriedList moment={whole} sending={sending} onChange={setChoices} />
      <Problem error={refusal ?? error} />
      {!refusal && (
        <textarea
          class="share-text"
          readOnly
          rows={4}
          aria-label={way === "link" ? "Link" : "Embed code"}
          value={text}
          onFocus={(event) => event.currentTarget.select()}
        />
      )}
      <div class="row">
        {!refusal && (
          <CopyButton class="primary" text={text} label={way === "link" ? "Copy link" : "Copy embed code"} />
        )}
        <Button onClick={() => session.service(Editor).applicable().then(saveScenario).catch(session.report)}>
          Save the scenario
        </Button>
        <Button
          onClick={() =>
            savePage({ moment: toSend(whole, sending) }, fileName(current.scenario.title)).catch(
              session.report,
            )
          }
        >
          Save as HTML
        </Button>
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
