import type { JsonObject } from "@hostpack/core";
import { FOUND_NODE_VARIABLE, launchHook, type Packing, REFUSE_OLD_NODE } from "@hostpack/host-kit";
import { codec } from "./runtime";

const PATH = "hooks/_server-notice.cjs";

/**
 * A server cannot look for Node, and of a resident hook whose server is down 2.1.358 says only that it is not
 * connected. This hook gives the cause when a session starts.
 */
export function addServerNotice(packing: Packing, hooksFile: string): void {
  const { plugin, host } = packing;
  const text =
    `The plugin ${plugin.name} needs a recent Node on the PATH that ${host.title} is started with, and it is installed elsewhere. ` +
    "Its tools and some hooks cannot run, and a guard among them blocks the calls that it matches. " +
    // 2.1.358 remembers a failed server, and does not start it in the next session.
    `The user can start ${host.title} from a terminal in which \`node\` works and reconnect the server in /mcp, or ${host.switchOff?.(plugin.name)}.`;
  const answer = JSON.stringify(codec.encode("SessionStart", { context: text, message: text }));
  packing.addText(
    PATH,
    `${REFUSE_OLD_NODE}\nif(process.env.${FOUND_NODE_VARIABLE})console.log(${JSON.stringify(answer)});\n`,
  );

  const hook = { event: "SessionStart", onError: "ignore" } as const;
  const command = launchHook(packing, { hook, path: PATH, root: "${CLAUDE_PLUGIN_ROOT}", codec }).portable;
  const hooks = packing.json.get(hooksFile)?.hooks as Record<string, JsonObject[]>;
  hooks.SessionStart = [...(hooks.SessionStart ?? []), { hooks: [{ type: "command", command }] }];
}
