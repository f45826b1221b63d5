import { runInThisContext } from "node:vm";
import {
  type CheckedResult,
  type DecodedEvent,
  type HookCodec,
  type HookContext,
  type HookFacts,
  type HookReply,
  isObject,
  type Running,
} from "@hostpack/core";
import { describeError } from "../process/describe-error";
import { ensureDataDir, log } from "../process/running";
import { errorCode } from "../process/sync-io";
import { checkResult } from "./check-result";
import { isWanted } from "./is-wanted";

interface HookModule {
  default: { run(event: DecodedEvent, context: HookContext): unknown };
}

/** Set by the test kit, which must tell a result that a host drops, or a failure, from a plain answer. */
const observer = globalThis as { __hostpackObserve?(reply: HookReply, result?: CheckedResult): void };

/** One hook in one host. */
export interface HookSetup {
  codec: HookCodec;
  facts: HookFacts;
  running: Running;
  /** Evaluates the author's module; a promise when it has top-level await. */
  load(): HookModule | Promise<HookModule>;
}

function encode({ codec, facts }: HookSetup, result: CheckedResult, event?: DecodedEvent): HookReply {
  const output = codec.encode(facts.event, result, event) ?? "";
  // Codex's parser refuses half a surrogate pair, and the decision with it.
  const wellFormed = (_key: string, value: unknown): unknown =>
    typeof value === "string" ? Buffer.from(value).toString() : value;
  const stdout = typeof output === "string" ? output : JSON.stringify(output, wellFormed);
  const denial = facts.event === "PreToolUse" && codec.denialText?.(result, facts, event);
  return { stdout, stderr: denial || "", exitCode: denial ? 2 : 0 };
}

export function timeoutError({ timeoutSeconds }: HookFacts): string {
  return `it took more than ${timeoutSeconds} s`;
}

/** The answer when the hook gives none: a denial from a guard, and from any other hook a word to the user. */
export function failureReply(setup: HookSetup, thrown: unknown, event?: DecodedEvent): HookReply {
  const { facts } = setup;
  const cause = errorCode(thrown) === "ERR_SCRIPT_EXECUTION_TIMEOUT" ? timeoutError(facts) : describeError(thrown);
  const reason = `The hook ${facts.hook} of ${facts.plugin} failed: ${cause}`;
  const key = facts.onFailure ?? "message";
  return {
    ...encode(setup, facts.results.includes(key) ? { [key]: reason } : {}, event),
    stderr: reason,
    failed: true,
  };
}

/** A timer cannot interrupt a loop, or a regular expression that never ends; V8's own watchdog can. */
function interruptAfter<T>(milliseconds: number, work: () => T): T {
  Object.assign(globalThis, { __hostpackWork: work });
  return runInThisContext("__hostpackWork()", { timeout: milliseconds });
}

/** What a hook runs in: a process of its own, or a thread of the server. */
export interface Shell {
  readInput(): string;
  /** Called first, with the function that fails this call from outside. */
  onStart(fail: (thrown: unknown) => void): void;
  /** Called when the author's code turns out to be asynchronous. */
  onWait?(): void;
  done(reply: HookReply): void;
}

/** Turns one host payload into one reply. It stays synchronous when the author's code is. */
export function decide(setup: HookSetup, { readInput, onStart, onWait, done }: Shell): void {
  const { codec, facts, running } = setup;
  const milliseconds = Math.ceil(facts.timeoutSeconds * 1000);
  let event: DecodedEvent | undefined;
  let timer: NodeJS.Timeout | undefined;
  let settled = false;
  const settle = (reply: HookReply, result?: CheckedResult): void => {
    if (settled) return;
    settled = true;
    if (timer) clearTimeout(timer);
    observer.__hostpackObserve?.(reply, result);
    done(reply);
  };
  const fail = (thrown: unknown): void => settle(failureReply(setup, thrown, event));
  const answer = (returned: unknown): void => {
    const result = checkResult(returned, facts);
    if (event?.continued && !facts.repeat) result.keepGoing = undefined;
    settle(encode(setup, result, event), result);
  };

  onStart(fail);
  try {
    // Trimming drops a byte-order mark, which some hosts send.
    const payload: unknown = JSON.parse(readInput().trimStart());
    if (!isObject(payload)) throw new Error("its input is not an object");
    const decoded = codec.decode(facts, payload);
    event = decoded;
    if (!decoded || !isWanted(codec, facts, decoded)) {
      settle({ stdout: "", stderr: "", exitCode: 0 });
      return;
    }
    const context: HookContext = {
      host: codec.host,
      projectDir: codec.projectDir(process.env) || decoded.cwd,
      pluginRoot: running.root,
      get dataDir(): string {
        return ensureDataDir(running);
      },
      log,
    };
    if (codec.startsInPluginRoot) process.chdir(context.projectDir);
    const run = (module: HookModule): unknown => module.default.run(decoded, context);
    const started = Date.now();
    const returned = interruptAfter(milliseconds, () => {
      const module = setup.load();
      return module instanceof Promise ? module.then(run) : run(module);
    });
    if (typeof Object(returned).then === "function") {
      timer = setTimeout(fail, milliseconds - (Date.now() - started), timeoutError(facts));
      onWait?.();
      Promise.resolve(returned).then(answer).catch(fail);
    } else answer(returned);
  } catch (thrown) {
    fail(thrown);
  }
}
