import type { ComponentType } from "preact";
import { usePromise, useSession } from "../state/hooks";

/** A component whose code is fetched when it is first shown, so that the first plan does not wait for it. */
export function lazy<Props extends object>(load: () => Promise<ComponentType<Props>>) {
  return (props: Props) => {
    const session = useSession();
    const Component = usePromise(() => load().catch(session.report), []).value;
    return Component ? <Component {...props} /> : null;
  };
}
