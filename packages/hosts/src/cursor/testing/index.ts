import type { HostTesting } from "@hostpack/host-kit/testing";
import { cursorSimulator } from "./simulator";

/** There is no driver: Cursor needs an account, and speaks to its service in a private protocol. */
export const testing: HostTesting = { simulator: cursorSimulator };
