/** The file in a box that starts background hooks and watches over them. */
export const BACKGROUND_FILE = "lib/hostpack/background.cjs";

/** With this argument a hook's bundle runs a background hook itself. */
export const BACKGROUND_FLAG = "--background";

/** The test kit names a folder in this variable. It then holds a `PendingWork` file for each run that has not ended. */
export const PENDING_VARIABLE = "HOSTPACK_PENDING";

export interface PendingWork {
  hook: string;
  /** When it will have been ended at the latest, in milliseconds since 1970. */
  deadline: number;
}
