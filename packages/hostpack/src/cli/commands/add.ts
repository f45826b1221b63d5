import path from "node:path";
import { EVENT_RESULTS, type EventName } from "@hostpack/core";
import { didYouMean } from "@hostpack/text";
import { type AddableKind, addPart, addPlugin } from "../../scaffold/add";
import { lineFault, nameFault } from "../../scaffold/answers";
import { PART_KINDS, type TemplateName } from "../../scaffold/templates";
import { type Run, UsageError } from "../command";
import { printable, printJson, styled } from "../output";

const KINDS = [...PART_KINDS, "plugin"];
const KINDS_BY_FLAG = {
  description: ["skill", "agent", "command", "tool", "resource", "plugin"],
  event: ["hook"],
  template: ["plugin"],
};

function requireOneOf(what: string, given: string, known: readonly string[]): void {
  if (known.includes(given)) return;
  throw new UsageError(
    `There is no ${what} "${given}". ${didYouMean(given, known) ?? `Give one of ${known.join(", ")}.`}`,
  );
}

export const run: Run = async ({ positionals: [kind = "", name = ""], flag, value }) => {
  requireOneOf("kind", kind, KINDS);
  const badName = nameFault(name, { underscores: kind === "tool" });
  if (badName) throw new UsageError(`The ${kind} cannot be named "${name}". ${badName}`);
  for (const [each, kinds] of Object.entries(KINDS_BY_FLAG)) {
    if (flag(each) && !kinds.includes(kind)) throw new UsageError(`--${each} is only for: ${kinds.join(", ")}.`);
  }
  const [description, event] = [value("description"), value("event") as EventName | undefined];
  const badDescription = description && lineFault(description);
  if (badDescription) throw new UsageError(`--description cannot be "${description}". ${badDescription}`);
  if (event) requireOneOf("event", event, Object.keys(EVENT_RESULTS));

  const added =
    kind === "plugin"
      ? await addPlugin(".", name, { description, template: value("template") as TemplateName | undefined })
      : await addPart(".", kind as AddableKind, name, { description, event });
  if (flag("json")) printJson({ ok: true, ...added, diagnostics: [] });
  else {
    for (const file of added.files)
      console.log(`${styled("green", "Wrote")} ${printable(path.relative(".", path.join(added.dir, file)))}`);
    if (added.next) console.log(added.next);
  }
  return 0;
};
