import { effect } from "@preact/signals";

/** Resolves once `condition`, which reads signals, holds. `signal` stops the watching. */
export function until(condition: () => unknown, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const stop = effect(function (this: { dispose(): void }) {
      if (!condition()) return;
      this.dispose();
      resolve();
    });
    signal?.addEventListener("abort", stop);
  });
}
