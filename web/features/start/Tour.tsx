import { useSession } from "../../state/hooks";
import { Scroller } from "../../ui/Card";
import { Button } from "../../ui/controls";
import { IconButton } from "../../ui/Icon";
import { goToStop, hasOrderToChoose, STOP, stopsOf, tourTheExample } from "./stops";

export function Tour() {
  const session = useSession();
  const stops = stopsOf(session);
  const at = Math.min(session.get(STOP) ?? 0, stops.length - 1);
  const go = (index: number) => () => goToStop(index, session).catch(session.report);
  const { title = "", paragraphs = [] } = stops[at] ?? {};
  return (
    <section class="guide-frame" aria-label="Tour">
      <div class="guide-header">
        <h2 class="grow">Watch it decide</h2>
        <IconButton icon="close" label="End the tour" onClick={go(stops.length)} />
      </div>
      <Scroller class="guide-text" label={title}>
        <h3 aria-live="polite">{title}</h3>
        {paragraphs.map((text) => (
          <p key={text}>{text}</p>
        ))}
        {!hasOrderToChoose(session) && (
          <Button onClick={() => tourTheExample(session).catch(session.report)}>
            Watch it on an example with joins
          </Button>
        )}
      </Scroller>
      <div class="guide-footer">
        <Button disabled={at === 0} onClick={go(at - 1)}>
          Back
        </Button>
        <span class="note">
          {at + 1} of {stops.length}
        </span>
        <Button class="primary" onClick={go(at + 1)}>
          {at + 1 < stops.length ? "Next" : "Explore"}
        </Button>
      </div>
    </section>
  );
}
