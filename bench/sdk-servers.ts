// The baselines: the tool of lab-kit on each generation of the official SDK, bundled and minified.
import path from "node:path";
import { buildSync } from "esbuild";
import { ROOT, WORK } from "./projects";

const GENERATIONS = {
  "1.x": {
    from: ROOT,
    server: "@modelcontextprotocol/sdk/server/mcp.js",
    stdio: "@modelcontextprotocol/sdk/server/stdio.js",
  },
  "2.x": {
    from: path.join(ROOT, "packages/runtime"),
    server: "@modelcontextprotocol/server",
    stdio: "@modelcontextprotocol/server/stdio",
  },
};

export function bundleSdkServer(generation: keyof typeof GENERATIONS, toolCount: number): string {
  const { from, server, stdio } = GENERATIONS[generation];
  const contents = `
    import { McpServer } from "${server}";
    import { StdioServerTransport } from "${stdio}";
    import * as z from "zod";
    const server = new McpServer({ name: "stamp", version: "1.0.0" });
    for (let index = 0; index < ${toolCount}; index++) {
      server.registerTool(
        index ? "stamp-" + index : "stamp",
        {
          description: "Returns a lab stamp and the clock.",
          inputSchema: z.object({ label: z.string().default("lab") }),
          annotations: { readOnlyHint: true },
        },
        ({ label }) => ({ content: [{ type: "text", text: label + " ok @ " + new Date().toISOString() }] }),
      );
    }
    server.connect(new StdioServerTransport());`;
  const outfile = path.join(WORK, `sdk-${generation}-${toolCount}.cjs`);
  buildSync({
    stdin: { contents, resolveDir: from },
    nodePaths: [path.join(ROOT, "node_modules")],
    outfile,
    bundle: true,
    minify: true,
    platform: "node",
    target: "node20",
  });
  return outfile;
}
