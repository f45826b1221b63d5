import { NATIVE, nativeBut } from "@hostpack/core";
import { type HostFacts, type InstallTarget, option } from "@hostpack/host-kit";
import type { OpenCodeBlocks } from "./descriptor";
import { OPENCODE_HOOK_SUPPORT } from "./hook-support";
import { NO_QUESTIONS_VARIABLE } from "./layout";
import { OPENCODE_TOOLS, spellName } from "./tool-names";

const model = option.matching(/^[^/]+\/./, "it is a provider and a model, with a slash between them");

function specifier({ source, branch, folder }: InstallTarget): string {
  return branch ? `git+${source}#${branch}` : folder;
}

/** OpenCode 1.19.5 and 2.2.5. */
export const facts: HostFacts = {
  command: "opencode",
  title: "OpenCode",
  testedVersion: "1.19.5",
  installCommands: (target) => [["plugin", specifier(target), "--global"]],
  updateCommands: (target) => [["plugin", specifier(target), "--global", "--force"]],
  laterMajors: [
    {
      testedVersion: "2.2.5",
      installCommands: (target) => (target.branch ? [["plugin", "add", specifier(target)]] : []),
      // `update` knows only the plugins that the service has loaded, and `auth list` waits until it has.
      updateCommands: (target) => [
        ["auth", "list"],
        ["plugin", "update", specifier(target)],
      ],
      installByHand: ({ folder }) => `Add ${JSON.stringify(folder)} to "plugins" in ~/.config/opencode/opencode.json`,
    },
  ],
  switchOff: (plugin) => `take ${plugin} out of the plugins in opencode.json`,
  needsNoNode: true,
  serverInheritsEnvironment: true,
  blocks: { agent: option.block<OpenCodeBlocks["agent"]>({ model, tools: option.texts }) },
  maxToolResultLength: 51_200,

  hookSupport: OPENCODE_HOOK_SUPPORT,
  fieldReaders: ["changes", "transcript"],
  toolPatterns: { ...OPENCODE_TOOLS, mcp: [".+_.+"] },

  mcpToolName: (_plugin, server, tool) => spellName(`${server}_${tool}`),
  mcpPattern: (server, tool) => `${spellName(server)}_${tool ? spellName(tool) : ".+"}`,
  maxToolNameLength: 64,
  // 1.19.5 takes no question. `opencode run` 2.2.5 leaves one open, and a server cannot tell it from the interface.
  noQuestionsVariable: NO_QUESTIONS_VARIABLE,
  projectDirSupport: NATIVE,
  sessionSupport: nativeBut("in version 1 a call to one of the tools waits for those of another session to end"),
};
