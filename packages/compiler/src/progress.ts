import { channel } from "node:diagnostics_channel";

/** A stage has ended when `done` is `total`. */
export interface Progress {
  stage: string;
  done: number;
  total: number;
}

const progress = channel("hostpack:progress");

export function reportProgress(step: Progress): void {
  progress.publish(step);
}

/** Gives the items in order, and reports how many have been dealt with. */
export function* withProgress<Item>(stage: string, items: readonly Item[]): Generator<Item> {
  const total = items.length;
  try {
    for (const [done, item] of items.entries()) {
      reportProgress({ stage, done, total });
      yield item;
    }
  } finally {
    reportProgress({ stage, done: total, total });
  }
}
