import { describeFailure } from "../engine/protocol";

/** An error in its place, or nothing. */
export function Problem({ error }: { error: unknown }) {
  return error ? (
    <p class="problem" role="alert">
      {describeFailure(error)}
    </p>
  ) : null;
}
