/** Beside a plan with PostgreSQL's costs: what its planner would do in this query, and ours does not. */
export function NotModelled({ gaps }: { gaps: string[] | null | undefined }) {
  if (!gaps || gaps.length === 0) return null;
  return (
    <p class="not-modelled" role="note">
      <b>PostgreSQL's plan may differ.</b> {gaps.join(" ")}
    </p>
  );
}
