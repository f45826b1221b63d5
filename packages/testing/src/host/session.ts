import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import type { HostEvent, InstalledPlugin, SessionLaunch, Transcript } from "@hostpack/host-kit/testing";
import { backgroundEnded, trackBackground } from "./background";
import type { DrivenHost } from "./driven-host";
import { describeStep, HostRunError } from "./errors";
import { overlayJson, readFiles, watchLogs, writeFiles } from "./files";
import { blankResult, mergeOffered, NOTHING_OFFERED, newText, Player } from "./player";
import { findProblems, modelFault, requireNoProblems, timeoutError } from "./problems";
import { checkScript, type Exchange, flattenSteps, splitExchanges } from "./script";
import type { LoopbackServer } from "./server";
import { startTlsFronts } from "./tls";
import type { ExecResult, HostRun, ModelRequest, SessionOptions } from "./types";

export const DEFAULT_TIMEOUT = 120_000;
const DEFAULT_PROMPT = "Follow the script.";

/** Answers the host in place of the script, with an event stream in its own format. */
export type Relay = (path: string, request: ModelRequest) => Promise<string>;

export interface Stage {
  relay?: Relay;
  host: DrivenHost;
  home: string;
  project: string;
  server: LoopbackServer;
  plugins: InstalledPlugin[];
  start(launch: SessionLaunch, onLine: (line: string) => void): Promise<ExecResult & { timedOut: boolean }>;
}

function parseEvent(line: string): HostEvent[] {
  try {
    return line.startsWith("{") ? [JSON.parse(line) as HostEvent] : [];
  } catch {
    return [];
  }
}

/** One scripted session, from the first prompt to the verdict. */
class Session {
  private readonly driver;
  private readonly results;
  private readonly player;
  private readonly plugin;
  private readonly events: HostEvent[] = [];
  private readonly requests: ModelRequest[] = [];
  private readonly output: ExecResult = { exitCode: 0, stdout: "", stderr: "" };
  private launches = 0;
  private timedOut = false;
  private fault: unknown;

  constructor(
    private readonly stage: Stage,
    private readonly options: SessionOptions,
    private readonly https: { secure(url: string): string; env: Record<string, string> },
  ) {
    const { plugins, project } = stage;
    this.driver = stage.host.driver;
    this.results = options.steps.map((step) => blankResult(step, stage.host.name));
    this.plugin = options.plugin ?? (plugins.length === 1 ? plugins[0]?.name : undefined);
    const inProject = (path: string): string => resolve(project, path);
    const context = {
      events: this.events,
      permissions: options.permissions ?? "allow",
      plugin: this.plugin,
      plugins,
      secure: https.secure,
      resolve: inProject,
      readFile: (path: string) => (existsSync(inProject(path)) ? readFileSync(inProject(path), "utf8") : undefined),
    };
    this.player = new Player(this.driver, context, options.sideReply);
  }

  async run(): Promise<HostRun> {
    const { server, home } = this.stage;
    const readLog = watchLogs(this.driver.logFolders.map((folder) => join(home, folder)));
    const [refusedBefore, stubCallsBefore] = [server.refused.length, server.stubCalls.length];
    server.model = (path, headers, body) => this.answer(path, headers, body);
    try {
      for (const exchange of splitExchanges(this.results, this.options.prompt !== undefined)) {
        if (!this.timedOut) await this.play(exchange);
      }
    } finally {
      server.model = undefined;
    }
    if (!this.timedOut) await backgroundEnded(home);
    const transcript = this.transcript(readLog());
    for (const [result, answer] of this.player.answers) result.status = this.driver.judge(answer, transcript);
    const mainLoop = this.requests.filter(({ purpose, agent }) => purpose === "turn" && agent === undefined);
    const messages = this.requests.flatMap((request) => request.messages).filter(({ role }) => role !== "assistant");
    const run: HostRun = {
      host: this.stage.host.name,
      ...this.output,
      steps: this.results,
      offered: mainLoop.map(({ offered }) => offered).reduce(mergeOffered, NOTHING_OFFERED),
      received: [...new Set(messages.map(({ text }) => text))].join("\n\n"),
      requests: this.requests,
      events: this.events,
      files: readFiles(this.stage.project),
      project: this.stage.project,
      refused: [...new Set(server.refused.slice(refusedBefore))],
      stubCalls: server.stubCalls.slice(stubCallsBefore),
      problems: findProblems(this.stage.host, this.results, transcript, this.output),
    };
    if (this.fault) throw modelFault(this.stage.host, run, this.fault);
    if (this.timedOut)
      throw timeoutError(run, this.options.timeout ?? DEFAULT_TIMEOUT, this.player.underWay.at(-1)?.step);
    return requireNoProblems(run, this.options.allow);
  }

  private async answer(path: string, headers: ModelRequest["headers"], body: unknown): Promise<string | undefined> {
    const time = performance.timeOrigin + performance.now();
    try {
      const parsed = this.driver.parse(path, headers, body);
      if (!parsed) return undefined;
      const request = { ...parsed, time, text: parsed.messages.map(({ text }) => text).join("\n\n"), headers, body };
      this.requests.push(request);
      if (this.stage.relay) return await this.stage.relay(path, request);
      return this.driver.encode(this.player.reply(request), request);
    } catch (error) {
      // Hosts retry an HTTP error for a long time, so end the turn and throw afterwards.
      this.fault ??= error;
      return this.driver.encode({ id: "fault", text: "The scripted model failed." });
    }
  }

  private transcript(log: string, firstRequest = 0): Transcript {
    const { events, output, stage } = this;
    return { events, stderr: output.stderr, log, requests: this.requests.slice(firstRequest), plugins: stage.plugins };
  }

  private async play({ opener, steps }: Exchange): Promise<void> {
    const step = opener?.step;
    let prompt =
      step?.kind === "prompt" ? step.text : opener ? DEFAULT_PROMPT : (this.options.prompt ?? DEFAULT_PROMPT);
    const plugin = (step?.kind === "invoke" ? step.plugin : undefined) ?? this.plugin;
    if (opener && step?.kind === "invoke") {
      if (!plugin)
        throw new HostRunError(
          `${describeStep(step)} needs \`plugin\`, because several plugins are installed, or none.`,
        );
      const invocation = this.driver.invocation(plugin, step.name, step.args);
      if (typeof invocation === "string") prompt = invocation;
      else Object.assign(opener, invocation);
      if (typeof invocation !== "string" && steps.length === 0 && this.launches > 0) return;
    }
    const firstRequest = this.requests.length;
    this.player.load(steps);
    await this.launch(prompt);
    if (opener?.status !== "not-reached" || this.timedOut) return;
    const request = this.requests.slice(firstRequest).find(({ purpose }) => purpose === "turn");
    opener.status = request ? "ok" : "denied";
    opener.text = request ? newText(request) : "";
    if (
      step?.kind === "invoke" &&
      !this.driver.wasInvoked(plugin ?? "", step.name, this.transcript("", firstRequest))
    ) {
      opener.status = "not-offered";
      opener.reason = `The host has no "${plugin}:${step.name}" for the user to invoke.`;
    }
  }

  private async launch(prompt: string): Promise<void> {
    const { model, permissions = "allow", trustHooks = true, args = [], config = {} } = this.options;
    const { server, plugins, home } = this.stage;
    const launch = this.driver.launch({
      ...{ prompt, model, permissions, trustHooks, args, config, plugins },
      resume: this.launches++ > 0,
      modelUrl: server.url,
      steps: flattenSteps(this.results),
    });
    const restores = Object.entries(launch.settings ?? {}).map(([file, keys]) => overlayJson(join(home, file), keys));
    try {
      const env = { ...launch.env, ...this.https.env, ...trackBackground(home) };
      const ended = await this.stage.start({ ...launch, env }, (line) => this.events.push(...parseEvent(line)));
      this.output.stdout += ended.stdout;
      this.output.stderr += ended.stderr;
      this.output.exitCode ||= ended.exitCode;
      this.timedOut = ended.timedOut;
    } finally {
      for (const restore of restores) restore();
    }
  }
}

export async function runSession(stage: Stage, options: SessionOptions): Promise<HostRun> {
  await checkScript(options, stage.host.source);
  writeFiles(stage.project, options.files ?? {});
  const variable = stage.host.driver.certificateVariable;
  const steps = flattenSteps(options.steps.map((step) => blankResult(step, stage.host.name)));
  const urls = steps.flatMap((step) => (step.kind === "fetch" ? [step.url] : []));
  if (!variable || urls.length === 0) return new Session(stage, options, { secure: (url) => url, env: {} }).run();
  const { secure, certificate, close } = await startTlsFronts(urls);
  try {
    writeFiles(stage.home, { "loopback.pem": certificate });
    return await new Session(stage, options, { secure, env: { [variable]: join(stage.home, "loopback.pem") } }).run();
  } finally {
    close();
  }
}
