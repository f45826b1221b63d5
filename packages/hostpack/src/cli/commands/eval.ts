import { planBuild } from "@hostpack/compiler";
import type { HostName } from "@hostpack/core";
import type { ModelAccess } from "@hostpack/testing/eval";
import { evaluate } from "@hostpack/testing/eval";
import { type Invocation, type Run, UsageError } from "../command";
import { printEvalResult, showProgress } from "../eval-report";
import { requireKnown } from "../known-names";
import { printJson } from "../output";

function required({ value }: Invocation, name: string, what: string): string {
  const given = value(name);
  if (given === undefined) throw new UsageError(`--${name} is missing: ${what}.`);
  return given;
}

function count({ value }: Invocation, name: string, fallback: number, max: number): number {
  const number = Number(value(name) ?? fallback);
  if (Number.isInteger(number) && number >= 1 && number <= max) return number;
  throw new UsageError(`--${name} takes a whole number from 1 to ${max}.`);
}

/** No message here repeats what was typed, which may be a key in the wrong place. */
function modelAccess(invocation: Invocation): ModelAccess {
  const baseUrl = required(invocation, "base-url", "the address of your model's API, which is never guessed");
  const model = required(invocation, "model", "the model whose choices to measure");
  const url = URL.canParse(baseUrl) ? new URL(baseUrl) : undefined;
  const isLoopback = /^(localhost|127(\.\d+){3}|\[::1\])$/.test(url?.hostname ?? "");
  if (!url || !(url.protocol === "https:" || (url.protocol === "http:" && isLoopback)))
    throw new UsageError("--base-url takes an https URL, or http on loopback.");
  if (url.username || url.password || url.search || url.hash)
    throw new UsageError("--base-url takes no user name, query or #. Pass a key with --key-env.");
  const variable = invocation.value("key-env");
  if (variable === undefined) return { baseUrl, model };
  const key = Object.hasOwn(process.env, variable) ? process.env[variable]?.trim() : undefined;
  if (!key)
    throw new UsageError("--key-env takes the name of an environment variable that is set, not the key itself.");
  if (!/^[\x21-\x7e]+$/.test(key)) throw new UsageError(`${variable} holds a character that no API key has.`);
  // The build runs the plugin's modules, which must not be able to read the key.
  delete process.env[variable];
  return { baseUrl, model, key };
}

export const run: Run = async (invocation) => {
  const { positionals, flag, value, values } = invocation;
  const host = required(invocation, "host", "the host to run the prompts in") as HostName;
  const threshold = Number(value("threshold") ?? 0.8);
  if (!(threshold > 0 && threshold <= 1))
    throw new UsageError("--threshold takes a share above 0 and up to 1, such as 0.8.");
  const options = {
    host,
    threshold,
    skills: values("skill"),
    alongside: values("alongside"),
    runs: count(invocation, "runs", 5, 1000),
    jobs: count(invocation, "jobs", 2, 32),
    maxTurns: count(invocation, "max-turns", 4, 50),
    timeoutSeconds: count(invocation, "timeout", 180, 3600),
    access: modelAccess(invocation),
    onProgress: showProgress,
  };
  const plan = await planBuild({ dir: positionals[0] });
  requireKnown("host", [host], plan);
  const result = await evaluate(options, plan);
  if (flag("json")) printJson(result);
  else printEvalResult(result);
  return result.ok ? 0 : 1;
};
