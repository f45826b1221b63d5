import { type ChildProcess, spawn } from "node:child_process";
import { join } from "node:path";
import {
  type Environment,
  type HookCodec,
  type JsonObject,
  MAX_MESSAGE_BYTES,
  type RunnerRequest,
  type RunnerResponse,
} from "@hostpack/core";
import { type EntryBox, HOOK_RUNNER, type InProcessHook } from "./entry-box";

/** The runner times the hooks, and may try one twice. This much more is for a runner that has itself stopped. */
const SPARE_SECONDS = 30;

export interface HookRunnerOptions {
  /** Words the answer when the runner gives none. */
  codec: Pick<HookCodec, "encode">;
  /** The folder in which the hooks run. */
  cwd: string;
  /** Added to the host's own variables. */
  environment?: Environment;
}

/** The plugin's hooks, seen from inside the host. No method throws or rejects. */
export interface HookRunner<Answer = JsonObject> {
  /** Whether any hook listens to this event, and to the tool that the host calls `tool`. */
  wants(event: string, tool?: string): boolean;
  /** The codec's answer from each bundle that has an opinion. An event can have several, as when a hook sends rules. */
  call(event: string, payload: object, tool?: string): Promise<Answer[]>;
  /** Gets the hooks of these events ready, and does not wait for that. */
  warm(...events: string[]): void;
  /** Ends the process, as the host's own end does. A later call starts another. */
  close(): void;
}

type Outcome = Omit<RunnerResponse, "id">;

interface Connection {
  child: ChildProcess;
  waiting: Map<number, (outcome: Outcome) => void>;
  end(failure: string): void;
}

function connect(root: string, { cwd, environment }: HookRunnerOptions, onEnd: () => void): Connection {
  // Bun 1.4 would load the project's .env into each thread, and fetch a package that is missing.
  const flags = process.versions.bun ? ["--no-env-file", "--no-install"] : [];
  const child = spawn(process.execPath, [...flags, join(root, HOOK_RUNNER), cwd], {
    // It moves to the project once it runs, since Bun would load the .env and bunfig.toml of the folder where it starts.
    cwd: root,
    env: { ...process.env, ...environment },
    stdio: ["ignore", "ignore", "ignore", "ipc"],
    serialization: "json",
    // A session of its own has no terminal to write to, and gets no Ctrl-C.
    detached: process.platform !== "win32",
    windowsHide: true,
  });
  const waiting: Connection["waiting"] = new Map();
  let hasEnded = false;
  const end = (failure: string): void => {
    if (hasEnded) return;
    hasEnded = true;
    onEnd();
    // One that never started has no id, and the signal would go to the host's own group.
    if (child.pid) child.kill("SIGKILL");
    for (const settle of waiting.values()) settle({ failure });
  };
  child.on("message", (response: RunnerResponse) => waiting.get(response?.id)?.(response));
  child.on("error", ({ message }) => end(`its process could not be reached (${message})`));
  child.on("exit", (code, signal) => end(`its process ended with ${signal ?? `exit code ${code}`}`));
  child.unref();
  // In Bun 1.4 the channel has no such method, and needs none.
  child.channel?.unref?.();
  return { child, waiting, end };
}

/**
 * In an adapter's entry module: runs the box's hooks in one child process, so that the author's code cannot hang the
 * host, end it or write to its terminal. The process starts at the first call that a hook wants, and again after a crash.
 * @example for (const { deny } of await hooks.call("PreToolUse", payload, toolName)) if (deny) throw new Error(deny);
 */
export function hookRunner<Answer = JsonObject>(box: EntryBox, options: HookRunnerOptions): HookRunner<Answer> {
  const hooks = box.hooks.map((hook) => ({ ...hook, pattern: hook.matcher ? new RegExp(hook.matcher) : undefined }));
  let connection: Connection | undefined;
  let lastId = 0;

  function hooksFor(event: string, tool?: string): InProcessHook[] {
    return hooks.filter((hook) => hook.event === event && (tool === undefined || (hook.pattern?.test(tool) ?? true)));
  }

  function send(request: RunnerRequest): Connection {
    connection ??= connect(box.root, options, () => {
      connection = undefined;
    });
    const used = connection;
    // One that did not start reports that in a moment.
    if (used.child.pid) used.child.send(request);
    return used;
  }

  function ask({ file, timeout }: InProcessHook, payload: object): Promise<Outcome> {
    const input = JSON.stringify(payload);
    if (Buffer.byteLength(input) > MAX_MESSAGE_BYTES) throw new Error("its input is over the limit of 32 MB");
    const id = ++lastId;
    const { waiting, end } = send({ id, file, input });
    return new Promise((resolve) => {
      // This timer alone keeps the host alive, and only while it waits.
      const timer = setTimeout(end, (2 * timeout + SPARE_SECONDS) * 1000, "its process stopped answering");
      waiting.set(id, (outcome) => {
        clearTimeout(timer);
        waiting.delete(id);
        resolve(outcome);
      });
    });
  }

  async function answersOf(hook: InProcessHook, payload: object): Promise<Answer[]> {
    try {
      const { answer, failure } = await ask(hook, payload);
      if (answer === undefined) throw new Error(failure);
      return answer ? [JSON.parse(answer)] : [];
    } catch (thrown) {
      const text = `The hook ${hook.name} of ${box.plugin} failed: ${(thrown as Error).message}. ${box.remedy}`;
      const answer = hook.failsWith && options.codec.encode(hook.event, { [hook.failsWith]: text });
      return answer ? [answer as Answer] : [];
    }
  }

  return {
    wants: (event, tool) => hooksFor(event, tool).length > 0,
    call: async (event, payload, tool) =>
      (await Promise.all(hooksFor(event, tool).map((hook) => answersOf(hook, payload)))).flat(),
    warm(...events): void {
      try {
        for (const { file } of events.flatMap((event) => hooksFor(event))) send({ id: 0, file });
      } catch {
        // The first call tries again, and reports what is wrong.
      }
    },
    close: () => connection?.end("the session ended"),
  };
}
