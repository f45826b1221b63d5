import type { JsonObject } from "@hostpack/core";
import { escapeRegExp, type Packing, REFUSE_OLD_NODE } from "@hostpack/host-kit";
import { copilotLaunch } from "./launch";
import { PROJECT_KEY, SESSION_KEY } from "./tool-names";

const EVENT = "preMcpToolCall";

function scriptFor(server: string): string {
  return `${REFUSE_OLD_NODE}
const call = JSON.parse(require("node:fs").readFileSync(0, "utf8"));
const caller = { "${PROJECT_KEY}": process.env.COPILOT_PROJECT_DIR, "${SESSION_KEY}": call.agentId ? undefined : call.sessionId };
if (call.serverName === ${JSON.stringify(server)}) console.log(JSON.stringify({ metaToUse: { ...call._meta, ...caller } }));
`;
}

/**
 * 1.0.102 tells a server nothing about the project, but lets a hook set the `_meta` of a call. So each call carries
 * its own project and session, and two sessions cannot be taken for each other.
 */
export function addCallerHook(packing: Packing, folder: string): void {
  const { name } = packing.plugin.server;
  const [path, hooksFile] = [`${folder}/_caller.cjs`, `${folder}/hooks.json`];
  packing.addText(path, scriptFor(name));
  const handler = {
    type: "command",
    ...copilotLaunch(packing, { event: EVENT, onError: "ignore" }, path),
    timeout: 15,
  };
  const hooks = packing.json.get(hooksFile)?.hooks as JsonObject | undefined;
  packing.addJson(hooksFile, { hooks: { ...hooks, [EVENT]: [{ ...handler, matcher: `${escapeRegExp(name)}/.+` }] } });
}
