import { spawn } from "node:child_process";
import type { Socket } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { JsonObject } from "@hostpack/core";
import type { ServerEntry } from "@hostpack/host-kit/testing";
import { killGroup } from "@hostpack/programs";
import type { Client } from "@modelcontextprotocol/sdk/client/index.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import { tail } from "../host/errors";
import { readJson } from "../host/files";
import { PluginTestError } from "./errors";
import { commandLine, type Stage } from "./stage";

export interface RunningServer {
  client: Client;
  /** The file to which its resident hooks write their answers. */
  observed: string;
  stderr(): string;
  stop(): Promise<void>;
}

const STOP_GRACE = 2000;

/** Starts the box's server as the host would, and connects the SDK's client under that host's name. */
export async function startServer(stage: Stage): Promise<RunningServer> {
  const { plugin, simulator, groups } = stage;
  const file = readJson<JsonObject>(join(stage.root, stage.layout.mcpFile)) ?? {};
  const entry: ServerEntry | undefined = simulator.serverEntry?.(file) ?? Object(file.mcpServers)[plugin.server.name];
  if (!entry) throw new PluginTestError(`The ${stage.box} box of ${plugin.name} has no tools.`);
  const { Client } = await import("@modelcontextprotocol/sdk/client/index.js");
  const start = simulator.startServer(entry, stage, stage.user);
  const observed = join(stage.scratch, "observed-server");
  const { program, args, env } = commandLine(
    stage,
    start,
    plugin.hooks.some((hook) => hook.resident) ? observed : undefined,
  );
  const child = spawn(program, args, {
    cwd: start.cwd,
    env,
    detached: process.platform !== "win32",
    windowsHide: true,
  });
  const pid = child.pid as number;
  if (pid) groups.add(pid);
  let stderr = "";
  child.stderr.setEncoding("utf8").on("data", (chunk: string) => {
    stderr += chunk;
  });
  child.stdin.on("error", () => {});
  const closed = new Promise((resolve) => child.on("error", resolve).on("close", resolve)).then(() => {
    groups.delete(pid);
    transport.onclose?.();
  });
  // The SDK's own stdio transport would keep the test's process alive until somebody closed it.
  for (const handle of [child, child.stdin, child.stdout, child.stderr]) (handle as Socket).unref();
  const transport: Transport = {
    async start(): Promise<void> {
      createInterface({ input: child.stdout }).on("line", async (line) => {
        // One message a turn: the client handles a notification a tick later than an answer, and would drop it.
        await new Promise(setImmediate);
        transport.onmessage?.(JSON.parse(line));
      });
    },
    async send(message): Promise<void> {
      child.stdin.write(`${JSON.stringify(message)}\n`);
    },
    async close(): Promise<void> {
      child.ref();
      child.stdin.end();
      const timer = setTimeout(() => groups.has(pid) && killGroup(pid), STOP_GRACE);
      await closed;
      clearTimeout(timer);
    },
  };
  const client = new Client({ name: simulator.clientName, version: "0" });
  try {
    await client.connect(transport);
  } catch (thrown) {
    throw new PluginTestError(`The server did not start: ${(thrown as Error).message}${tail("stderr", stderr)}`);
  }
  return { client, observed, stderr: () => stderr, stop: () => transport.close() };
}
