import { parseArgs } from "node:util";
import { didYouMean } from "@hostpack/text";
import { type CommandSpec, type Invocation, UsageError } from "./command";

function withHint(message: string, given: string, known: readonly string[]): UsageError {
  return new UsageError([message, didYouMean(given, known)].filter(Boolean).join(" "));
}

export function unknownCommand(name: string, known: readonly string[]): UsageError {
  return withHint(`There is no command "${name}".`, name, known);
}

export function parseInvocation(args: string[], spec: CommandSpec): Invocation {
  const options = Object.fromEntries(Object.entries(spec.flags).map(([name, { type }]) => [name, { type }]));
  // Not strict, so that the messages are ours.
  const { tokens, positionals } = parseArgs({ args, options, strict: false, allowPositionals: true, tokens: true });
  const given = new Map<string, string[]>();
  for (const token of tokens) {
    if (token.kind !== "option") continue;
    const { name, rawName, value, inlineValue } = token;
    const flag = Object.hasOwn(spec.flags, name) ? spec.flags[name] : undefined;
    if (!flag)
      throw withHint(
        `There is no flag ${rawName}.`,
        rawName,
        Object.keys(spec.flags).map((each) => `--${each}`),
      );
    if (flag.type === "boolean" && value !== undefined) throw new UsageError(`${rawName} takes no value.`);
    if (flag.type === "string" && (!value || (!inlineValue && value.startsWith("--"))))
      throw new UsageError(`${rawName} needs a value.`);
    if (flag.type === "string" && given.has(name) && !flag.multiple)
      throw new UsageError(`${rawName} was given twice.`);
    const values = flag.multiple && (flag.choices || flag.takesNames) ? (value ?? "").split(",") : [value ?? ""];
    const wrong = values.find((each) => flag.choices && !flag.choices.includes(each));
    if (wrong !== undefined) throw new UsageError(`${rawName} takes ${flag.choices?.join(", ")}; not "${wrong}".`);
    given.set(name, [...(given.get(name) ?? []), ...values]);
  }
  const missing = spec.positionals[positionals.length];
  if (missing?.startsWith("<")) throw new UsageError(`${missing} is missing.`);
  if (positionals.length > spec.positionals.length)
    throw new UsageError(`"${positionals.at(-1)}" is one argument too many.`);
  return {
    positionals,
    flag: (name) => given.has(name),
    value: (name) => given.get(name)?.[0],
    values: (name) => given.get(name),
  };
}
