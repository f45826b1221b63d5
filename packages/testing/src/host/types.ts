import type { BoxName, HostName } from "@hostpack/core";
import type { HostEvent, Offered, ParsedRequest, Step, StepStatus } from "@hostpack/host-kit/testing";
import type { McpStub, StubCall } from "./stubs";

/**
 * A reason why a run throws, unless `allow` lists it.
 * @example await runInHost({ host, dist, steps, allow: ["not-reached", "exit-code"] });
 */
export type ProblemKind = "unsupported" | "not-offered" | "not-reached" | "unexpected" | "load-failed" | "exit-code";

/**
 * Something that makes a run worthless as evidence, if nobody expected it.
 * @example expect(run.problems.map(({ kind }) => kind)).toEqual(["load-failed"]);
 */
export interface Problem {
  kind: ProblemKind;
  message: string;
}

/**
 * Which plugin to install, and how.
 * @example await sandbox.install({ dist: "dist", plugin: "lab-kit", settings: { label: "test" } });
 */
export interface InstallOptions {
  /** The marketplace folder that `hostpack build` wrote. */
  dist: string;
  /** Needed when the marketplace has several. */
  plugin?: string;
  /** For a host that reads more than one. The default is the host's own. */
  box?: BoxName;
  /** Stored by the host where it can (Claude Code); elsewhere set as variables such as `LAB_KIT_API_KEY`. */
  settings?: Record<string, string | number | boolean | readonly string[]>;
  /** Stand-ins for remote MCP servers, by server name: tools, or the URL of your own server on loopback. */
  stubs?: Record<string, McpStub | string>;
}

/**
 * One scripted session.
 * @example await sandbox.run({ steps: [step.shell("touch a")], permissions: "ask" });
 */
export interface SessionOptions {
  steps: readonly Step[];
  /** What the user types first. */
  prompt?: string;
  /** The plugin that steps mean when they name none. */
  plugin?: string;
  /** Written into the project first, by relative path. */
  files?: Record<string, string | Uint8Array>;
  /** Added to an environment that inherits nothing. */
  env?: Record<string, string>;
  /** With `ask` the host asks as it would by default, and the answer is no unless a hook gives it. Default `allow`. */
  permissions?: "allow" | "ask";
  /** With `false`, a host that wants hooks approved first (Codex) is left without approval. Default `true`. */
  trustHooks?: boolean;
  /** Hosts choose tools and limits by the model's name. */
  model?: string;
  /** More arguments for the host's command line. */
  args?: readonly string[];
  /** More of the host's own settings, for this session only. */
  config?: Record<string, unknown>;
  /** The answer to requests that the host makes for itself, such as a prompt hook's. By default it echoes them. */
  sideReply?: string;
  /** Problems to return in `problems` instead of throwing. */
  allow?: readonly ProblemKind[] | "all";
  /** In milliseconds, for each start of the host. Default 120,000. */
  timeout?: number;
}

/**
 * What became of one step.
 * @example expect(run.steps[0]).toMatchObject({ status: "ok", text: expect.stringContaining("lab ok") });
 */
export interface StepResult {
  step: Step;
  status: StepStatus;
  /** Everything that the model received next: the result, a skill's body, context from hooks. */
  text: string;
  /** The tool's result alone. */
  output: string;
  /** Why the step has no answer from the host. */
  reason?: string;
  /** The host's own calls that the step became. */
  calls: { name: string; namespace?: string; input: unknown }[];
  /** An agent's steps. */
  steps: StepResult[];
  /** An agent's requests to the model. */
  requests: ModelRequest[];
}

/**
 * One request that the host sent to the model.
 * @example const elapsed = run.requests[1].time - run.requests[0].time;
 */
export interface ModelRequest extends ParsedRequest {
  /** When it arrived, in milliseconds since 1970, with fractions. */
  time: number;
  /** All its messages, joined. */
  text: string;
  headers: Record<string, string | string[] | undefined>;
  /** In the host's own wire format. */
  body: unknown;
}

/**
 * How a command of the host ended.
 * @example const { exitCode, stdout } = await sandbox.exec(["plugin", "list", "--json"]);
 */
export interface ExecResult {
  exitCode: number;
  stdout: string;
  stderr: string;
}

/**
 * Everything that a session showed.
 * @example expect(run.received).toContain("House rules"); expect(run.files[".env"]).toBeUndefined();
 */
export interface HostRun extends ExecResult {
  host: HostName;
  /** One for each step, in order. */
  steps: StepResult[];
  /** What the main loop could choose from, tools found by a search included. */
  offered: Offered;
  /** Each distinct message that the model received, in the main loop or in a subagent, joined. */
  received: string;
  requests: ModelRequest[];
  /** The JSON lines of `stdout`. */
  events: HostEvent[];
  /** The project's files afterwards as text, by relative path with forward slashes. `.git` is left out. */
  files: Record<string, string>;
  /** The project folder. `runInHost` has removed it by the time that it returns. */
  project: string;
  /** The addresses that the host or the plugin tried to reach through the proxy. */
  refused: string[];
  stubCalls: StubCall[];
  problems: Problem[];
}
