/** Where version 1 loads it from, after the plugins in its config. */
export const OBSERVER_FILE = "plugins/hostpack-test-observer.js";

/** What it prints about a call. */
export interface Observation {
  id: string;
  /** No plugin has refused it. */
  admitted?: true;
  state?: { status: string; error?: string; metadata?: { exit?: number } };
}

/**
 * A plugin of the test kit's own. `opencode run` 1.19.5 prints nothing of a subagent's calls, and neither it nor the
 * model is told whether a call was refused or failed.
 */
export const OBSERVER = `
const print = (fields) => console.log(JSON.stringify({ type: "hostpack.call", ...fields }));
export default {
  id: "hostpack-test-observer",
  server: async () => ({
    "tool.execute.before": async ({ callID }) => print({ id: callID, admitted: true }),
    async event({ event }) {
      const { callID, state } = event.properties.part ?? {};
      if (!["completed", "error"].includes(state?.status)) return;
      print({ id: callID, state: { status: state.status, error: state.error, metadata: { exit: state.metadata?.exit } } });
    },
  }),
};
`;
