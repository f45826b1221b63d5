import fs from "node:fs";
import { pathToFileURL } from "node:url";
import { building, type Reference } from "@hostpack/core";
import { readStdin } from "@hostpack/runtime/process";
import type { Failure, Job, Report } from "./protocol";
import { textBoxes } from "./protocol";
import { definitionToData, OptionFailure } from "./to-data";
import { trackDefinitions } from "./track-definitions";

type Loaders = (() => Promise<{ default?: unknown }>)[];

function toFailure(thrown: unknown): Failure {
  const { message = thrown, stack = "" } = Object(thrown) as Partial<Error>;
  return {
    message: String(message),
    stack: String(stack),
    option: thrown instanceof OptionFailure ? thrown.option : undefined,
  };
}

/** The main function of the process in which the author's modules run. */
export async function evaluateModules(): Promise<void> {
  const exit = process.exit;
  const input = readStdin();
  // The build has gone, or had nothing to evaluate.
  if (!input) return;
  const job: Job = JSON.parse(input);
  const reports = fs.openSync(job.reports, "a");
  const report = (line: Report): void => void fs.writeSync(reports, `${JSON.stringify(line)}\n`);

  let interrupt: (thrown: unknown) => void = () => {};
  process.exit = (): never => {
    throw new Error("It calls process.exit while it is imported.");
  };
  // A timer that a module left behind is no fault of the module being read when it fires.
  process.on("uncaughtException", () => {}).on("unhandledRejection", () => {});
  process.on("beforeExit", () => setImmediate(interrupt, new Error("It awaits something that never happens.")));
  building.__hostpackDeclare = (descriptors): void =>
    report({ type: "settings", descriptors, stack: String(new Error().stack) });

  const unusedBesides = trackDefinitions();

  const attempt = async <T>(file: string, work: () => Promise<T>): Promise<{ value: T } | undefined> => {
    report({ type: "working", file });
    try {
      const value = await new Promise<T>((resolve, reject) => {
        interrupt = reject;
        work().then(resolve, reject);
      });
      return { value };
    } catch (thrown) {
      report({ type: "failed", file, failure: toFailure(thrown) });
      return undefined;
    }
  };

  const bundle = await attempt<{ loaders: Loaders }>(
    job.modules[0]?.file ?? "",
    () => import(pathToFileURL(job.bundle).href),
  );
  const definitions = new Map<string, unknown>();
  const names = new Map<unknown, Pick<Reference, "to" | "name">>();
  for (const [index, load] of (bundle?.value.loaders ?? []).entries()) {
    const { file, kind, name } = job.modules[index] as Job["modules"][number];
    const loaded = await attempt(file, load);
    if (!loaded) continue;
    const definition = loaded.value.default;
    definitions.set(file, definition);
    if (kind === "tool" || kind === "skill" || kind === "agent" || kind === "command")
      names.set(definition, { to: kind, name });
  }
  const config = definitions.get(job.modules[0]?.file ?? "");
  for (const [file, definition] of definitions) {
    await attempt(file, async () =>
      report({
        type: "loaded",
        file,
        definition: await definitionToData(
          definition,
          names,
          job.dir,
          textBoxes(config, Object(definition).kind, job.boxes),
        ),
      }),
    );
  }
  // A module that failed may have been about to export what it defined.
  if (definitions.size === job.modules.length) unusedBesides(definitions.values()).forEach(report);
  report({ type: "finished" });
  exit(0);
}
