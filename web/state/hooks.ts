// How a view reads its instance and asks the engine.

import { createContext } from "preact";
import { useCallback, useContext, useLayoutEffect, useRef, useState } from "preact/hooks";
import { planner } from "../engine/planner";
import type { ArgsOf, Engine, Failure, MethodOf, ResultOf, Run } from "../engine/protocol";
import { CANCELLED } from "../engine/protocol";
import type { WorkerQueue } from "../engine/queue";
import type { Field } from "./field";
import { keepEqual } from "./keep-equal";
import type { Planned, Session } from "./session";

export const SessionContext = createContext<Session | undefined>(undefined);

export function useSession(): Session {
  const session = useContext(SessionContext);
  if (!session) throw new Error("a view was rendered outside a session");
  return session;
}

/** As `useState`, but the value lives in the document: it is linked, reloaded and undone. */
export function useField<T>(field: Field<T>): [T, (value: T) => void] {
  const session = useSession();
  const put = useCallback((value: T) => session.put(field, value), [session, field]);
  return [session.get(field), put];
}

export interface Answer<T> {
  /** The latest answer. It stays while the next is pending, so that nothing flickers. */
  value: T | undefined;
  error: Failure | undefined;
  pending: boolean;
}

/** A falsy method asks nothing, which is how a view waits for an argument. */
type Maybe<M> = M | false | null | undefined;

const ids = new WeakMap<object, number>();
let lastId = 0;

/** Scenarios are large and never change in place, so they are compared by identity. */
function fingerprint(argument: unknown): unknown {
  if (typeof argument !== "object" || !argument || !("version" in argument)) return argument;
  if (!ids.has(argument)) ids.set(argument, ++lastId);
  return ids.get(argument);
}

function useCall<T>(
  queue: WorkerQueue,
  run: Planned | undefined,
  method: Maybe<string>,
  args: unknown[],
): Answer<T> {
  const { root, questions } = useSession();
  const id = JSON.stringify([method, args.map(fingerprint)]);
  const subject = run ? run.generation : `engine ${planner.revision.value}`;
  const key = method ? `${subject} ${id}` : "";
  const quick = queue === planner.foreground;
  const [, redraw] = useState({});
  const state = useRef<{ wanted: string; key: string; value?: T; error?: Failure }>({ wanted: "", key: "" });
  state.current.wanted = key;
  if (!method) state.current = { wanted: key, key };
  else if (state.current.key !== key && run?.answers.has(id))
    state.current = { wanted: key, key, value: keepEqual(state.current.value, run.answers.get(id) as T) };

  // `key` stands for the whole call.
  useLayoutEffect(() => {
    if (!method) return;
    const question = { id, method, args };
    if (run && quick) questions.add(question);
    const request = new AbortController();
    if (state.current.key !== key) {
      const counts = [countRequest(root)];
      if (quick) counts.push(countRequest(root, "asking"));
      queue.ask({
        run: run && { owner: run.owner, generation: run.generation, scenario: run.scenario },
        method,
        args,
        key,
        signal: request.signal,
        settle(reply) {
          for (const done of counts) done();
          const { wanted } = state.current;
          // An overtaken answer is still shown until its successor comes; an overtaken error is not.
          if (state.current.key === wanted) return;
          if ("value" in reply)
            state.current = { wanted, key, value: keepEqual(state.current.value, reply.value as T) };
          else if (key === wanted && reply.failure !== CANCELLED)
            state.current = { wanted, key, error: reply.failure };
          redraw({});
        },
      });
    }
    return () => {
      request.abort();
      questions.delete(question);
    };
  }, [key]);

  const { value, error } = state.current;
  return { value, error, pending: state.current.key !== key };
}

/** Keeps `data-pending` on the root while any view waits, for exports and tests to wait on. `data-asking` leaves out slow work. */
export function countRequest(root: HTMLElement, name = "pending"): () => void {
  const add = (change: number) => {
    const count = Number(root.dataset[name] ?? 0) + change;
    if (count > 0) root.dataset[name] = String(count);
    else delete root.dataset[name];
  };
  add(1);
  return () => add(-1);
}

/** `run.method(...args)` for the run that is shown; asked again when the run or the arguments change. */
export function useRun<M extends MethodOf<Run>>(
  method: Maybe<M>,
  ...args: ArgsOf<Run, M>
): Answer<ResultOf<Run, M>> {
  const run = useSession().planned.value;
  return useCall(planner.foreground, run, run && method, args);
}

/** As `useRun`, in the background worker: for anything that may take longer than a frame or two. */
export function useSlowRun<M extends MethodOf<Run>>(
  method: Maybe<M>,
  ...args: ArgsOf<Run, M>
): Answer<ResultOf<Run, M>> {
  const run = useSession().planned.value;
  return useCall(planner.background, run, run && method, args);
}

export function useEngine<M extends MethodOf<Engine>>(
  method: Maybe<M>,
  ...args: ArgsOf<Engine, M>
): Answer<ResultOf<Engine, M>> {
  return useCall(planner.foreground, undefined, method, args);
}

export function useSlowEngine<M extends MethodOf<Engine>>(
  method: Maybe<M>,
  ...args: ArgsOf<Engine, M>
): Answer<ResultOf<Engine, M>> {
  return useCall(planner.background, undefined, method, args);
}

/** What `work` comes to, begun anew when `inputs` change. The last result stays until the next has come. */
export function usePromise<T>(work: () => Promise<T> | undefined, inputs: unknown[]) {
  const { root } = useSession();
  const [result, setResult] = useState<{ value?: T; error?: unknown }>({});
  useLayoutEffect(() => {
    let isCurrent = true;
    const adopt = (next: typeof result) => {
      if (isCurrent && next.error !== CANCELLED) setResult(next);
    };
    Promise.resolve(work())
      .then(
        (value) => adopt({ value }),
        (error) => adopt({ error }),
      )
      .finally(countRequest(root));
    return () => {
      isCurrent = false;
    };
  }, inputs);
  return result;
}

/** The step that is shown. */
export const useStep = () => useRun("step", useSession().step.value).value;
