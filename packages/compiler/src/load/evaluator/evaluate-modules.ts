import { once } from "node:events";
import fs from "node:fs";
import { pathToFileURL } from "node:url";
import { building, isObject, type Reference } from "@hostpack/core";
import type { Failure, Job, RecordData, Report } from "./protocol";
import { textBoxes } from "./protocol";
import { definitionToData, OptionFailure } from "./to-data";
import { watchForTraces } from "./traces";
import { trackDefinitions } from "./track-definitions";

type Loaders = (() => Promise<{ default?: unknown }>)[];

function toFailure(thrown: unknown, member: string | undefined): Failure {
  const { message = thrown, stack = "" } = Object(thrown) as Partial<Error>;
  return {
    message: String(message),
    stack: String(stack),
    member,
    option: thrown instanceof OptionFailure ? thrown.option : undefined,
  };
}

/** A definition has a `kind` of its own. A record holds values that do. */
function isRecord(value: unknown): value is Record<string, unknown> {
  const isDefinition = (each: unknown): boolean => typeof Object(each).kind === "string";
  return isObject(value) && !isDefinition(value) && Object.values(value).some(isDefinition);
}

let interrupt: (thrown: unknown) => void = () => {};

async function evaluateModules(job: Job): Promise<void> {
  const reports = fs.openSync(job.reports, "a");
  const report = (line: Report): void => void fs.writeSync(reports, `${JSON.stringify(line)}\n`);

  building.__hostpackDeclare = (descriptors): void =>
    report({ type: "settings", descriptors, stack: String(new Error().stack) });
  building.__hostpackDeclareState = (definition): void =>
    report({ type: "state", definition, stack: String(new Error().stack) });

  const unusedBesides = trackDefinitions();

  const attempt = async <T>(
    file: string,
    work: () => Promise<T>,
    member?: string,
  ): Promise<{ value: T } | undefined> => {
    report({ type: "working", file });
    try {
      const value = await new Promise<T>((resolve, reject) => {
        interrupt = reject;
        work().then(resolve, reject);
      });
      return { value };
    } catch (thrown) {
      report({ type: "failed", file, failure: toFailure(thrown, member) });
      return undefined;
    }
  };

  const bundle = await attempt<{ loaders: Loaders }>(
    job.modules[0]?.file ?? "",
    () => import(pathToFileURL(job.bundle).href),
  );
  const definitions = new Map<string, unknown>();
  const records = new Map<string, Record<string, unknown>>();
  const names = new Map<unknown, Pick<Reference, "to" | "name">>();
  for (const [index, load] of (bundle?.value.loaders ?? []).entries()) {
    const { file, kind, name, takesRecord } = job.modules[index] as Job["modules"][number];
    const loaded = await attempt(file, load);
    if (!loaded) continue;
    const definition = loaded.value.default;
    definitions.set(file, definition);
    if (takesRecord && isRecord(definition)) records.set(file, definition);
    if (kind === "tool" || kind === "skill" || kind === "agent" || kind === "command")
      for (const [key, part] of Object.entries(records.get(file) ?? { [name]: definition }))
        names.set(part, { to: kind, name: key });
  }
  const config = definitions.get(job.modules[0]?.file ?? "");
  const toData = (file: string, definition: unknown, member?: string): Promise<{ value: unknown } | undefined> =>
    attempt(
      file,
      () => definitionToData(definition, names, job.dir, textBoxes(config, Object(definition).kind, job.boxes)),
      member,
    );
  const recordToData = async (file: string, record: object): Promise<{ value: RecordData }> => {
    const members: [string, unknown][] = [];
    for (const [key, part] of Object.entries(record)) {
      const data = await toData(file, part, key);
      if (data) members.push([key, data.value ?? {}]);
    }
    return { value: { kind: "record", members: Object.fromEntries(members) } };
  };
  for (const [file, definition] of definitions) {
    const record = records.get(file);
    const data = await (record ? recordToData(file, record) : toData(file, definition));
    if (data) report({ type: "loaded", file, definition: data.value });
  }
  const used = [...definitions.values(), ...[...records.values()].flatMap(Object.values)];
  // A module that failed may have been about to export what it defined.
  if (definitions.size === job.modules.length) unusedBesides(used).forEach(report);
  report({ type: "finished" });
  fs.closeSync(reports);
}

/** The main function of the process in which the author's modules run. It asks for another job while it is unchanged. */
export async function serveJobs(): Promise<void> {
  const [exit, send] = [process.exit, process.send?.bind(process)];
  process.send = undefined;
  process.exit = (): never => {
    throw new Error("It calls process.exit while it is imported.");
  };
  // A timer that a module left behind is no fault of the module being read when it fires.
  process.on("uncaughtException", () => {}).on("unhandledRejection", () => {});
  process.on("beforeExit", () => setImmediate(interrupt, new Error("It awaits something that never happens.")));
  process.on("disconnect", () => exit(0));
  for (;;) {
    process.channel?.ref();
    const [job] = (await once(process, "message")) as [Job];
    process.channel?.unref();
    process.chdir(job.dir);
    const isUnchanged = job.mayServeAnother ? watchForTraces() : undefined;
    await evaluateModules(job);
    if (!isUnchanged?.()) return exit(0);
    send?.("ready");
  }
}
