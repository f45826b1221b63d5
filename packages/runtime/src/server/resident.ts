import { join } from "node:path";
import type { callInThread } from "./resident-threads";

/** The code for threads is in a file that only a box with resident hooks has. */
export const callResidentHook: typeof callInThread = (facts, root, input) =>
  require(join(root, "server/resident.cjs")).callInThread(facts, root, input);
