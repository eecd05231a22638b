import type { ComponentType } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { countRequest, useSession } from "../state/hooks";

/** A component whose code is fetched when it is first shown, so that the first plan does not wait for it. */
export function lazy<Props extends object>(load: () => Promise<ComponentType<Props>>) {
  return (props: Props) => {
    const session = useSession();
    const [loaded, setLoaded] = useState<{ Component: ComponentType<Props> }>();
    useLayoutEffect(() => {
      load()
        .then((Component) => setLoaded({ Component }), session.report)
        .finally(countRequest(session.root));
    }, []);
    return loaded ? <loaded.Component {...props} /> : null;
  };
}
