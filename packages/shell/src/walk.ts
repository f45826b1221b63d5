// Goes through a line in the order in which the shell would, and lists each command that it meets.
import {
  type AndOr,
  type Assignment,
  type Command,
  type Function as FunctionNode,
  forEachChild,
  type Pipeline,
  parse,
  type SyntaxNode,
} from "unbash";
import { calculate } from "./arithmetic";
import { afterBuiltin, checkIndex, checkVariableName } from "./builtins";
import { type Launch, launchesOf } from "./launches";
import { parsePlainLine } from "./plain-line";
import { hasGap, isGap, publicWord, type Reading, UNKNOWN, withUnknown } from "./reading";
import { redirect, type Stream, UNKNOWN_STREAM } from "./redirections";
import { assign, either, enter, newShell, type Scope } from "./scope";
import type { ShellWord } from "./types";
import { argumentsOf, textOf, type WordContext } from "./words";

/** What is known after a command, by whether it succeeded. */
interface Outcome {
  passed: Scope;
  failed: Scope;
  output?: Stream;
}

/** These are spelt like POSIX commands, but the line around them is PowerShell. */
const CMDLET = /^([A-Z][a-z]+(To|From|Each)?-[A-Z]\w+|(get|set|new|remove|invoke)-[a-z]+)$/;

function always(scope: Scope): Outcome {
  return { passed: scope, failed: scope };
}

function after({ passed, failed }: Outcome): Scope {
  return either(passed, failed);
}

function childrenOf(node: SyntaxNode): SyntaxNode[] {
  const children: SyntaxNode[] = [];
  forEachChild(node, (child) => children.push(child));
  return children;
}

function nameOf(program: string): string {
  const name = program.slice(Math.max(program.lastIndexOf("/"), program.lastIndexOf("\\")) + 1);
  return name.toLowerCase().endsWith(".exe") ? name.slice(0, -4).toLowerCase() : name;
}

/** Several commands share it, and none can tell how much the others have read. */
function shared(input: Stream | undefined): Stream | undefined {
  return input && { ...input, isSure: false };
}

/** Shells disagree on what `echo` and `printf` print, so theirs is a guess. */
function outputOf([program, ...args]: readonly ShellWord[], input: Stream | undefined): Stream | undefined {
  if (program?.text === "cat" && !args.length) return input;
  if (program?.text !== "echo" && program?.text !== "printf") return undefined;
  const printed = args.flatMap(({ text }) => (/^(-[neE]+$|%)/.test(text) ? [] : [text]));
  return { text: printed.join(" ").replaceAll("\\n", "\n"), isSure: false };
}

class Walker {
  private readonly functions = new Map<string, FunctionNode>();
  private readonly running = new Set<FunctionNode>();
  /** A function's body is listed where it is called. These have had no call yet. */
  private readonly uncalled = new Map<FunctionNode, Scope>();
  private runBy: string | undefined;

  constructor(private readonly reading: Reading) {}

  line(text: string, scope: Scope): void {
    this.script(text, scope, undefined);
    for (const [definition, where] of this.uncalled) this.call(definition, where, undefined, undefined);
  }

  private script(text: string, scope: Scope, input: Stream | undefined): Outcome {
    this.reading.spend(text.length);
    return this.walk(parsePlainLine(text) ?? parse(text), scope, shared(input));
  }

  private words(scope: Scope, input: Stream | undefined): WordContext {
    const follow = (node: SyntaxNode): string | undefined => {
      const { output } = this.sequence(childrenOf(node), scope, shared(input));
      return output?.isSure ? output.text : undefined;
    };
    return { reading: this.reading, scope, follow };
  }

  /** Walks them one after another. */
  private sequence(nodes: readonly SyntaxNode[], scope: Scope, input: Stream | undefined): Outcome {
    const last = nodes.reduce((before, node) => this.walk(node, after(before), input), always(scope));
    return nodes.length > 1 ? { ...last, output: undefined } : last;
  }

  private walk(node: SyntaxNode, scope: Scope, given: Stream | undefined): Outcome {
    const { reading } = this;
    reading.spend();
    if (node.type === "Command") return this.command(node, scope, given);
    const input = shared(given);
    switch (node.type) {
      case "Script":
        if (node.errors?.[0]) reading.doubt(`It is not valid shell: ${reading.asWritten(node.errors[0].message)}.`);
        return this.sequence(node.commands, scope, input);
      case "CompoundList":
      case "BraceGroup":
        return this.sequence(childrenOf(node), scope, input);
      case "Statement": {
        const outcome = this.walk(node.command, scope, input);
        return node.background ? always(scope) : outcome;
      }
      case "Subshell":
      case "Coproc":
        this.sequence(childrenOf(node), scope, input);
        return always(scope);
      case "AndOr":
        return this.andOr(node, scope, input);
      case "Pipeline":
        return this.pipeline(node, scope, input);
      case "Redirected":
        return always(
          after(this.walk(node.command, scope, redirect(this.words(scope, input), node.redirects) ?? input)),
        );
      case "Function":
        this.functions.set(node.name.value, node);
        this.uncalled.set(node, scope);
        return always(scope);
      case "Word":
        checkIndex(reading, textOf(this.words(scope, input), node));
        return always(scope);
      case "For":
      case "Select": {
        const words = (node.wordlist ?? []).flatMap((word) => argumentsOf(this.words(scope, input), word));
        reading.loops.push({ words: words.map(publicWord), folders: [...scope.folders] });
        checkVariableName(reading, node.name.value);
        return this.loop(node.body, assign(scope, node.name.value), input);
      }
      case "While":
      case "ArithmeticFor":
        return this.loop(node, scope, input);
      case "ArithmeticWord":
        // A variable's value is itself read as an expression, which can hold a substitution.
        if (Number.isNaN(calculate(node))) reading.certain = false;
        checkIndex(reading, node.value);
        return always(assign(this.branches(node, scope, input), node.value));
      default:
        return always(this.branches(node, scope, input));
    }
  }

  /** Walks children that may each be skipped. */
  private branches(node: SyntaxNode, scope: Scope, input: Stream | undefined): Scope {
    return childrenOf(node).reduce((before, child) => either(before, after(this.walk(child, before, input))), scope);
  }

  /** A later round starts with what an earlier one has changed, so a loop that changes anything is read again. */
  private loop(node: SyntaxNode, scope: Scope, input: Stream | undefined): Outcome {
    const { commands, redirections, loops } = this.reading;
    const listed = [commands.length, redirections.length, loops.length] as const;
    const once = this.branches(node, scope, input);
    const moves = once.folders.length > scope.folders.length;
    if (!moves && once.variables.size === scope.variables.size && once.args === scope.args) return always(once);
    [commands.length, redirections.length, loops.length] = listed;
    return always(this.branches(node, moves ? either(once, enter(scope)) : once, input));
  }

  private andOr({ commands, operators }: AndOr, scope: Scope, input: Stream | undefined): Outcome {
    return commands.reduce((before, command, index): Outcome => {
      const isOr = operators[index - 1] === "||";
      const { passed, failed } = this.walk(command, isOr ? before.failed : before.passed, input);
      if (!index) return { passed, failed };
      return isOr
        ? { passed: either(before.passed, passed), failed }
        : { passed, failed: either(before.failed, failed) };
    }, always(scope));
  }

  private pipeline({ commands }: Pipeline, scope: Scope, input: Stream | undefined): Outcome {
    const last = commands.reduce(
      (before: Outcome | undefined, command) =>
        this.walk(command, scope, before ? (before.output ?? UNKNOWN_STREAM) : input),
      undefined,
    );
    // zsh runs the last command in the shell itself, and Bash does not.
    return always(last ? either(scope, after(last)) : scope);
  }

  private assignedValue({ name, value, index, append, text }: Assignment, context: WordContext): string {
    checkVariableName(this.reading, name);
    if (value.type === "Word" && !index && !append) return textOf(context, value);
    for (const child of index ? [index, value] : [value]) this.walk(child, context.scope, undefined);
    return this.reading.gap(text.slice(text.indexOf("=") + 1));
  }

  private command(node: Command, scope: Scope, given: Stream | undefined): Outcome {
    const context = this.words(scope, given);
    const words = (node.name ? [node.name, ...node.args] : []).flatMap((word) =>
      word.type === "Word"
        ? argumentsOf(context, word)
        : [{ text: `${word.name}=${this.assignedValue(word, context)}`, isGlob: false }],
    );
    const input = redirect(context, node.redirects) ?? given;
    let assigned = scope;
    for (const each of node.prefix.filter((prefix) => prefix.type === "Assignment")) {
      const value = this.assignedValue(each, this.words(assigned, given));
      assigned = assign(assigned, each.name, isGap(value) ? undefined : value);
    }
    if (!words.length) return always(assigned);
    // Before a command, an assignment is that command's own.
    const own = either(scope, assigned);
    const outcome = this.run(words, own, input);
    const printsElsewhere = node.redirects.some(({ operator }) => operator.includes(">"));
    const output = printsElsewhere || this.functions.has("cat") ? undefined : outputOf(words, input);
    return { ...(after(outcome) === own ? always(scope) : outcome), output };
  }

  private run(words: readonly ShellWord[], scope: Scope, input: Stream | undefined): Outcome {
    const { reading } = this;
    const [program, ...args] = words;
    if (!program) return always(scope);
    const name = nameOf(program.text);
    if (hasGap(name) || program.isGlob)
      reading.doubt(
        `The program ${reading.asWritten(program.text) || "that xargs names"} is known only when the line runs.`,
      );
    if (name.includes("-") && CMDLET.test(name)) reading.certain = false;
    for (const text of [...words.map((word) => word.text), ...scope.folders, input?.text]) reading.spend(text?.length);
    reading.commands.push({
      name: reading.asWritten(name),
      // The arguments that xargs adds were never written.
      args: args.map(({ text }) => reading.asWritten(text)).filter((text, index) => text || !args[index]?.text),
      words: words.map(publicWord),
      folders: [...scope.folders],
      input: input && (input.isSure ? withUnknown(input.text) : UNKNOWN),
      runBy: this.runBy,
    });

    let outcome: Outcome = { passed: afterBuiltin(reading, scope, program.text, args), failed: scope };
    // Only a change of folder is undone by failing: `read` sets its variables either way.
    if (outcome.passed.folders === scope.folders) outcome = always(outcome.passed);
    const { runBy } = this;
    this.runBy = name;
    for (const launch of launchesOf(reading, name, args)) {
      // The names of files would become part of the script.
      if ("script" in launch && args.some(({ isGlob }) => isGlob)) reading.certain = false;
      const launched = this.launch(name, launch, scope, input);
      if (launch.isSameShell) outcome = launched;
    }
    this.runBy = runBy;
    const definition = this.functions.get(program.text);
    if (!definition) return outcome;
    const texts = args.map(({ text }) => text);
    return always(either(after(outcome), this.call(definition, scope, texts, input)));
  }

  private launch(name: string, launch: Launch, outer: Scope, input: Stream | undefined): Outcome {
    let scope = launch.folder ? enter(outer, launch.folder) : outer;
    for (const variable of launch.sets ?? []) {
      checkVariableName(this.reading, variable);
      scope = assign(scope, variable);
    }
    if ("words" in launch) return this.run(launch.words, scope, name === "xargs" ? undefined : input);
    if (!launch.isSameShell) scope = newShell(scope, launch.args);
    if (launch.script !== undefined) return this.script(launch.script, scope, input);
    if (!input?.isSure) this.reading.doubt(`${name} runs a script that is known only when the line runs.`);
    return this.script(input?.text ?? "", scope, undefined);
  }

  private call(definition: FunctionNode, scope: Scope, args: string[] | undefined, input: Stream | undefined): Scope {
    // A function that calls itself has been listed once, and what it does with other arguments is open.
    if (this.running.has(definition)) {
      this.reading.certain = false;
      return scope;
    }
    this.uncalled.delete(definition);
    this.running.add(definition);
    const inside = after(this.walk(definition.body, { ...scope, args }, input));
    this.running.delete(definition);
    return { ...inside, args: scope.args };
  }
}

export function readLine(reading: Reading, line: string, scope: Scope): void {
  // The marks of a gap must be ours alone. Shells disagree on a NUL, and Bash drops it.
  const text = line.replaceAll("\0", "").replaceAll("\ufdd0", "").replaceAll("\ufdd1", "");
  if (text !== line) reading.doubt("It holds a character that is not text.");
  try {
    new Walker(reading).line(text, scope);
  } catch (thrown) {
    if (!(thrown instanceof RangeError)) throw thrown;
    reading.doubt("It is too long or too deeply nested to read to its end.");
  }
}
