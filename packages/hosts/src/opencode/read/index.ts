import { checkDropped, checkHookLaunch, checkServerLaunch, FileTree, type HostReader } from "@hostpack/host-kit/read";
import { facts } from "../facts";
import { contextCost } from "./context-cost";
import { importer } from "./import";
import { claimsManifest, readLayout } from "./plugin";

const LAUNCH = { host: facts.title, roots: ["PLUGIN_ROOT"] };

export const reader: HostReader = {
  read(files) {
    const tree = new FileTree(files);
    return claimsManifest(tree) ? readLayout(tree) : undefined;
  },
  importer,
  claimsManifest,
  manifestIsCommon: true,
  generatedPaths: /^(?:package\.json|server\.js|opencode-servers\.json|(?:agents|commands|rules)\/.*\.md)$/,
  contextCost,
  checks: {
    install(plugin, report) {
      checkDropped(plugin.dropped, facts.title, report);
      for (const server of plugin.servers) checkServerLaunch(server, LAUNCH, report);
      for (const hook of plugin.hooks) checkHookLaunch(hook, LAUNCH, report);
    },
    toolPrefix: (_plugin, server) => facts.mcpToolName("", server, ""),
  },
};
