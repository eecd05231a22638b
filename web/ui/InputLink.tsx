import type { ComponentChildren } from "preact";
import { useSession } from "../state/hooks";
import { Button } from "./controls";

/** Words that open another input. An embed or a slide has no other to open, so there they are only words. */
export function InputLink({ to, children }: { to: string; children: ComponentChildren }) {
  const session = useSession();
  if (session.views.value && (session.bare.value || !session.standalone)) return <>{children}</>;
  return (
    <Button class="link" onClick={() => session.showView(to)}>
      {children}
    </Button>
  );
}
