import { posix } from "node:path";
import { insidePath } from "../values";
import type { Place, Report } from "./report";
import { scriptOf, splitCommands, unpinnedPackage, type Word } from "./shell-words";

/** A program that a host starts: a hook, a server, a monitor. */
export interface ProgramUse {
  /** Opens a sentence: "The Stop hook". */
  subject: string;
  command: string;
  /** Absent when `command` is a line for the shell. */
  args?: readonly string[];
  place: Place;
}

export interface LaunchRules {
  host: string;
  /** The variables that stand for the plugin's folder here, the usual one first. */
  roots: readonly string[];
  /** The folder of the plugin that the program starts in; absent when it starts in the user's project. */
  cwd?: string;
}

const ROOT = /\$\{(\w*PLUGIN_ROOT)\}|\$(\w*PLUGIN_ROOT)\b/;

/** Checks that the files a command names are in the plugin, and that the host will find and start them. */
export function checkLaunch(launch: ProgramUse, rules: LaunchRules, report: Report): void {
  const { subject, command, args, place } = launch;
  const commands = args ? [[command, ...args].map((text) => ({ text, bare: "" }))] : splitCommands(command);
  // A line that tests, falls back or changes folder may well expect a file to be absent.
  const isPlain = args !== undefined || !/\|\||\[ |\b(?:if|test|cd|pushd)\s|PLUGIN_ROOT=/.test(command);
  for (const words of commands) {
    const script = scriptOf(words);
    for (const word of words) {
      const role = word === words[0] ? "program" : word === script ? "script" : "argument";
      checkWord({ launch, rules, report, word, role, isPlain });
    }
    const loose = unpinnedPackage(words);
    if (loose !== undefined) {
      const message = `${subject} downloads and runs whichever version of ${loose} is newest.`;
      report.warning("package-unpinned", message, "Name one exact version, or bundle the code.", place);
    }
  }
}

interface Use {
  launch: ProgramUse;
  rules: LaunchRules;
  report: Report;
  word: Word;
  role: "program" | "script" | "argument";
  isPlain: boolean;
}

/** For a host whose name for the plugin's folder is unlike the others'. */
function ownRoot(text: string, { roots }: LaunchRules): RegExpExecArray | undefined {
  return [...text.matchAll(/\$\{(\w+)\}/g)].find(([, name = ""]) => roots.includes(name));
}

function checkWord(use: Use): void {
  const { launch, rules, report, word, role, isPlain } = use;
  const { subject, place } = launch;
  const root = ROOT.exec(word.text) ?? ownRoot(word.text, rules);
  const remedy = rules.roots[0]
    ? `Start the path with \${${rules.roots[0]}}/.`
    : 'Set "cwd": "." and use a path that starts with ./.';
  if (!root) {
    const isPath = role === "script" || (role === "program" && word.text.includes("/"));
    if (!isPath || !isPlain || /^[$~/]|^[A-Za-z]:/.test(word.text)) return;
    if (rules.cwd !== undefined) checkFile(use, posix.join(rules.cwd, word.text));
    else if (report.tree.file(insidePath(word.text) ?? "")) {
      const message = `${subject} runs ${word.text}, which ${rules.host} looks for in the user's project and not in the plugin.`;
      report.error("path-relative", message, remedy, place);
    }
    return;
  }

  const [written, braced, plain] = root;
  const name = braced ?? plain ?? "";
  if (!rules.roots.includes(name) || (launch.args && !braced)) {
    if (isPlain && !word.text.includes(":-")) {
      report.error(
        "variable-unfilled",
        `${subject} uses ${written}, which ${rules.host} does not fill in there.`,
        remedy,
        place,
      );
    }
    return;
  }
  if (word.bare.includes(written)) {
    const message = `${subject} leaves ${written} unquoted, so it breaks when the plugin's path holds a space.`;
    report.warning("root-unquoted", message, "Put double quotes around the path.", place);
  }
  const rest = word.text.slice(root.index + written.length);
  if (rest.startsWith("/")) checkFile({ ...use, role: root.index === 0 ? role : "argument" }, `.${rest}`);
}

function checkFile({ launch: { subject, place }, report, role, isPlain }: Use, written: string): void {
  if (/[$*?{}`%;]/.test(written) || (role === "argument" && /[\s:'"]/.test(written))) return;
  const { tree } = report;
  const path = insidePath(written);
  if (path === undefined) {
    const message = `${subject} names ${posix.normalize(written)}, which is outside the plugin and is not installed with it.`;
    report[isPlain ? "error" : "warning"]("script-missing", message, "Move the file into the plugin.", place);
    return;
  }
  // Node finds `server` as `server.js`.
  if (!tree.has(path) && !(role === "script" && tree.has(`${path}.js`))) {
    if (role === "argument" && !/\.(?:[cm]?[jt]s|py|sh|rb|jar)$/.test(path)) return;
    const other = tree.otherCase(path);
    const fix = other ? `Write ${other}: letter case counts on Linux.` : "Add the file, or correct the path.";
    const severity = isPlain && role !== "argument" ? "error" : "warning";
    report[severity]("script-missing", `${subject} runs ${path}, which the plugin lacks.`, fix, place);
    return;
  }
  const file = tree.file(path);
  if (file && role === "program" && !file.executable) {
    const fix = `Run \`chmod +x\` on it and commit that, or name its interpreter in the command.`;
    report.error("not-executable", `${subject} starts ${path}, which is not executable.`, fix, place);
  }
  if (file && (role === "program" || (role === "script" && path.endsWith(".sh"))))
    checkLineEnds(path, report, role === "program");
}

/** `#!/bin/sh\r` names no program, and a shell takes each `\r` for part of a word. */
export function checkLineEnds(path: string, report: Report, isStarted: boolean): void {
  const head = Buffer.from(report.tree.file(path)?.data.subarray(0, 256) ?? []).toString("latin1");
  if (!(isStarted ? /^#![^\n]*\r\n/ : /\r\n/).test(head)) return;
  const message = "The script has Windows line ends, which break it on Linux and macOS.";
  const fix = "Save it with LF, and put `* text=auto eol=lf` in .gitattributes.";
  report[isStarted ? "error" : "warning"]("script-crlf", message, fix, { file: path, line: 1 });
}
