import { parse } from "node:path";
import { HOME_DATA_FOLDER } from "@hostpack/core";
import { expand, type HostSimulator, type HostTesting } from "@hostpack/host-kit/testing";
import { MANIFEST, ROOT_VARIABLE } from "../layout";

function noHooks(): never {
  throw new Error("Claude Desktop runs no hooks.");
}

/** Starts the server as MCPB 2.1.2 reads the manifest. */
const simulator: HostSimulator = {
  boxes: { mcpb: { hooksFile: MANIFEST, mcpFile: MANIFEST } },
  clientName: "claude-ai",
  folders: ({ name }) => ({ root: `Claude Extensions/${name}`, data: `${HOME_DATA_FOLDER}/${name}` }),
  ...{ deliver: noHooks, matches: noHooks, startHook: noHooks, read: noHooks },

  serverEntry: (manifest) => Object(manifest.server).mcp_config,
  startServer({ command, args = [], env = {} }, { root, settings }, { HOME, PATH, TMPDIR, USERPROFILE, SystemRoot }) {
    const filled = Object.entries(env).map(([name, text]) => [
      name,
      text.replace(/\$\{user_config\.(\w+)\}/, (placeholder, key: string) => settings[key] ?? placeholder),
    ]);
    return {
      command,
      args: args.map((each) => expand(each, { [ROOT_VARIABLE]: root })),
      // The format promises no folder, so a tool must not rely on one.
      cwd: parse(root).root,
      env: { HOME, PATH, TMPDIR, USERPROFILE, SystemRoot, ...Object.fromEntries(filled) },
    };
  },
};

export const testing: HostTesting = { simulator };
