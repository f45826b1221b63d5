import { expect, test } from "vitest";
import { runInHost, step } from "../../../packages/testing/src/index";
import { writeDist } from "../../test-kit/fixture";

const host = "codex";
const dist = writeDist();

test("tells a refusal from a failure in direct calls", async () => {
  const steps = [
    step.shell("touch a"),
    step.write("b", ""),
    step.tool("stamp"),
    step.tool("break-it", { label: "granted" }),
  ];
  const run = await runInHost({ host, dist, permissions: "ask", steps });
  expect(run.steps.map(({ status }) => status)).toEqual(["denied", "denied", "denied", "failed"]);
});

test("skips hooks that are not trusted, and accepts a server without tools", async () => {
  const mcpServers = { quiet: { command: "node", args: ["./server.cjs", "no-tools"], cwd: "." } };
  const quiet = writeDist({ everyBox: { ".mcp.json": { mcpServers } } });
  const run = await runInHost({ host, dist: quiet, trustHooks: false, steps: [step.shell("touch forbidden")] });
  expect(run.files).toEqual({ forbidden: "" });
});

// The driver would go on using the shell, so the grid alone cannot see a new tool that reads, searches or fetches.
test("offers no tool of a kind that its table calls unsupported", async () => {
  const { offered } = await runInHost({ host, dist, steps: [] });
  expect(offered.tools.map(({ name }) => name).sort()).toEqual([
    ...["apply_patch", "exec_command", "list_agent_models", "list_mcp_resource_templates", "list_mcp_resources"],
    ...["read_mcp_resource", "tool_search", "view_image", "web_search", "write_stdin"],
  ]);
});
