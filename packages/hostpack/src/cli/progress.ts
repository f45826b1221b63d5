import { subscribe } from "node:diagnostics_channel";
import type { Progress } from "@hostpack/compiler";

/** A quick command shows nothing. */
const QUIET_MS = 1000;
const REDRAW_MS = 100;
const CLEAR_LINE = "\r\x1b[K";

/** Keeps one line of the terminal up to date with the stage at hand, and clears it when that ends. */
export function showProgress(terminal: Pick<NodeJS.WriteStream, "write">): void {
  let [due, isShown] = [Date.now() + QUIET_MS, false];
  subscribe("hostpack:progress", (message) => {
    const { stage, done, total } = message as Progress;
    if (done === total) {
      if (isShown) terminal.write(CLEAR_LINE);
      isShown = false;
    } else if (total > 1 && Date.now() >= due) {
      terminal.write(`${CLEAR_LINE}${stage}: ${done} of ${total}`);
      [due, isShown] = [Date.now() + REDRAW_MS, true];
    }
  });
}
