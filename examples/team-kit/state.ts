import { defineState } from "hostpack";

/** The files that the agent or its subagents have edited since the tests last passed. */
export const untested = defineState<string[]>({ name: "untested", scope: "session", initial: [] });
