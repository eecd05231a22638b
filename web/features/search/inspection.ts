import { computed, signal } from "@preact/signals";
import type { CallView } from "../../generated";

/** DPhyp's calls while its pseudocode is in sight, and the one whose neighbourhood the query graph shows. */
export class Inspection {
  readonly stack = signal<CallView[]>();
  readonly depth = signal(Infinity);
  readonly isOpen = computed(() => this.stack.value !== undefined);
  readonly call = computed(() => this.stack.value?.[this.depth.value] ?? this.stack.value?.at(-1));
}
