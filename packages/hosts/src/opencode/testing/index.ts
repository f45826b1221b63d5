import type { HostTesting } from "@hostpack/host-kit/testing";
import { driver, skillDetection } from "./driver";
import { simulator } from "./simulator";

export const testing: HostTesting = { simulator, driver, skillDetection };
