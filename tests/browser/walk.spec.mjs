// A seeded random walk of users' actions. WALK_ACTIONS and WALK_SEED make a longer one, or another.

import fc from "fast-check";
import { actions } from "./actions.mjs";
import { expect, open, settled, test } from "./page.mjs";
import { screenOf } from "./screen.mjs";

const [TOTAL, SEED] = [Number(process.env.WALK_ACTIONS ?? 40), Number(process.env.WALK_SEED ?? 1)];
/** Each visit begins on the first screen, in a browser with nothing stored. */
const ACTIONS_IN_A_VISIT = Math.min(TOTAL, 50);

/** Neither the pointer nor the focus is part of a screen. */
async function restingScreen(page) {
  await page.mouse.move(0, 0);
  await page.locator(".planscope").focus();
  await settled(page);
  return screenOf(page);
}

/** An error has a button of its own, or stands in a view whose fields can mend it. */
function deadEnds(root) {
  const FIELDS = "[contenteditable], input, textarea, select, [role=spinbutton], .card-body button";
  const errors = [...root.querySelectorAll(".problem")].filter((error) => error.checkVisibility());
  const isExplained = root.querySelector(".planning-problem button, .pane .problem") !== null;
  const hasWayOut = (error) => error.querySelector("button") || error.closest(".view")?.querySelector(FIELDS);
  return errors.filter((error) => !hasWayOut(error) && !isExplained).map(({ textContent }) => textContent);
}

/** The model is the screen that was last seen. */
class Step {
  constructor({ name, act }) {
    Object.assign(this, { name, act });
  }

  check = () => true;

  async run(model, page) {
    const before = model.screen;
    this.hasRun = true;
    this.picked = await this.act(page);
    // What the screen does not offer is no action.
    if (this.picked === "nothing") return;
    model.count();
    const after = await restingScreen(page);
    expect(await page.locator(".planscope").evaluate(deadEnds), "errors with no way out").toEqual([]);

    await page.reload();
    expect(await restingScreen(page), "the screen after a reload").toEqual(after);

    if (after.join() !== before.join()) {
      await page.keyboard.press("Control+z");
      expect(await restingScreen(page), "the screen after Undo").toEqual(before);
      await page.keyboard.press("Control+y");
      expect(await restingScreen(page), "the screen after Redo").toEqual(after);
    }
    model.screen = after;
  }

  toString() {
    return this.picked ? `${this.name} (${this.picked})` : this.name;
  }
}

test("after any action, a reload and Undo restore the screen, and every error has a way out", async ({
  context,
}) => {
  test.setTimeout(60_000 + TOTAL * 10_000);
  let done = 0;
  const faults = [];
  const steps = fc.array(actions, { minLength: ACTIONS_IN_A_VISIT, maxLength: ACTIONS_IN_A_VISIT });

  async function visit(planned) {
    const page = await context.newPage();
    await page.emulateMedia({ reducedMotion: "reduce" });
    await open(page);
    const commands = planned.map((action) => new Step(action));
    const model = { screen: await restingScreen(page), count: () => done++ };
    try {
      await fc.asyncModelRun(() => ({ model, real: page }), commands);
    } catch (error) {
      const taken = commands.filter((step) => step.hasRun && step.picked !== "nothing");
      // A long walk goes on with the next visit, and so reports every fault in one run.
      faults.push(`${error.message}\nafter: ${taken.join("; ")}\nat: ${page.url()}`);
      console.log(faults.at(-1));
    }
    await page.evaluate(() => localStorage.clear());
    await page.close();
  }

  for (let round = 0; done < TOTAL; round++) {
    const [planned] = fc.sample(steps, { seed: SEED * 10_000 + round, numRuns: 1 });
    await visit(planned);
  }
  console.log(`${done} actions from seed ${SEED}`);
  expect(faults).toHaveLength(0);
});
