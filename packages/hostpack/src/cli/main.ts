import packageJson from "../../package.json" with { type: "json" };
import { UsageError } from "./command";
import { COMMANDS } from "./command-list";
import { commandHelp, mainHelp } from "./help";

async function dispatch([name = "--help", ...args]: string[]): Promise<number> {
  const wantsHelp = (word: string): boolean => word === "--help" || word === "-h";
  if (name === "help" && args[0]) return dispatch([args[0], "--help"]);
  const spec = Object.hasOwn(COMMANDS, name) ? COMMANDS[name] : undefined;
  if (name === "--version" || name === "-v") console.log(packageJson.version);
  else if (name === "help" || wantsHelp(name)) console.log(mainHelp());
  else if (spec && args.some(wantsHelp)) console.log(commandHelp(name, spec));
  else {
    const { parseInvocation, unknownCommand } = await import("./parse");
    if (!spec) throw unknownCommand(name, Object.keys(COMMANDS));
    const invocation = parseInvocation(args, spec);
    if (process.stderr.isTTY && process.env.TERM !== "dumb") (await import("./progress")).showProgress(process.stderr);
    return (await spec.load()).run(invocation);
  }
  return 0;
}

/** Runs a command line and gives its exit code. Only a bug of ours gets a stack trace. */
export async function main(args: string[]): Promise<number> {
  // A reader such as `head` may close the pipe early.
  process.stdout.on("error", () => {});
  try {
    return await dispatch(args);
  } catch (thrown) {
    const { printable, printFailure } = await import("./output");
    if (!(thrown instanceof UsageError)) return printFailure(thrown, args.includes("--json"));
    const command = Object.hasOwn(COMMANDS, args[0] ?? "") ? `${args[0]} ` : "";
    console.error(`${printable(thrown.message)}\nRun hostpack ${command}--help for usage.`);
    return 2;
  }
}
