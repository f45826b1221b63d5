import { createHash } from "node:crypto";
import { NATIVE } from "@hostpack/core";
import type { HostFacts } from "@hostpack/host-kit";
import { PI_HOOK_SUPPORT } from "./hook-support";
import { serverName } from "./layout";
import { PI_TOOLS } from "./tool-names";

const LONGEST_TOOL_NAME = 64;
/** What is left of a name beside its hash. */
const KEPT = LONGEST_TOOL_NAME - 9;

const spell = (name: string): string => name.replace(/\W/g, "_");

/** A name is cut and given a hash when it is too long, or when another tool is spelt the same. */
function spellings(server: string, tool: string): [plain: string, hashed: string] {
  const name = spell(`mcp__${server}__${tool}`);
  const hash = createHash("sha256")
    .update(`${serverName(server)}\0${tool}`)
    .digest("hex");
  return [name, `${name.slice(0, KEPT)}_${hash.slice(0, 8)}`];
}

/** Pi 1.10.0. */
export const facts: HostFacts = {
  title: "Pi",
  command: "pi",
  testedVersion: "1.10.0",
  installCommands: ({ source, folder, branch }) => [["install", branch ? `git:${source}@${branch}` : folder]],
  // A folder is used in place.
  updateCommands: ({ branch }) => (branch ? [["update", "--extensions"]] : []),
  onePluginPerSource: true,
  // The path must have an owner in it.
  takesGitUrl: (url) => /:\/\/[^/]+\/[^/]+\/[^/]/.test(url),
  switchOff: () => "run `pi config`",
  // It runs npm in a package that it has cloned.
  ownFiles: /^(package-lock\.json$|node_modules\/)/,
  hidesUserSkills: true,
  maxToolResultLength: 20_480,

  hookSupport: PI_HOOK_SUPPORT,
  fieldReaders: ["changes", "transcript"],
  toolPatterns: { ...PI_TOOLS, mcp: ["mcp__.+"] },
  mcpToolName(_plugin, server, tool) {
    const [plain, hashed] = spellings(server, tool);
    return plain.length > LONGEST_TOOL_NAME ? hashed : plain;
  },
  mcpPattern: (server, tool) =>
    tool ? `(${spellings(server, tool).join("|")})` : `${spell(`mcp__${server}__`).slice(0, KEPT)}.+`,
  projectDirSupport: NATIVE,
  sessionSupport: NATIVE,
  serverInheritsEnvironment: true,
};
