import { homedir, tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { type ShellWord, UNKNOWN } from "hostpack/shell";
import { isInside, realPath } from "./paths";
import { ask, checkAccess, deny, hasOption, literal, operandsOf, pathsOf, type Shell } from "./shell";

const SEES_ONLY_NAMES = /^(echo|printf|ls|test|\[\[?|stat|basename|dirname|realpath|cd|pushd|export|local)$/;
const WRITES_ALL = /^(rm|rmdir|unlink|shred|mv|tee|touch|truncate|chmod|chown|chgrp)$/;
const WRITES_LAST = /^(cp|mv|ln|install|rsync|scp)$/;
const TAKES_EXCLUSIONS = /^([ef]?grep|rsync|tar|diff|du|fd)$/;
const DISK = /^\/dev\/(?!null$|zero$|tty$|std(out|err)$|fd\/|shm\/|tcp\/|udp\/)/;

export function checkWrite(shell: Shell, target: ShellWord): void {
  if (pathsOf(shell, target).some((path) => DISK.test(path))) deny(shell, `This writes to the device ${target.text}.`);
  checkAccess(shell, target, "write");
}

/** `isPartial` when only some of the files below the target go. */
function checkRemoval(shell: Shell, target: ShellWord, isPartial = false): void {
  const project = realPath(shell.context.projectDir);
  // Emptying a folder is as bad as removing it.
  const whole = target.isGlob ? { ...target, text: target.text.replace(/(^|\/)\*+\/?$/, "$1.") } : target;
  for (const path of pathsOf(shell, whole)) {
    // rm follows a link only when the name goes on after it.
    const real = /\/\.?$/.test(whole.text) ? realPath(path) : join(realPath(resolve(path, "..")), basename(path));
    const isTemporary = [tmpdir(), "/tmp"]
      .map((each) => realPath(each))
      .some((each) => each !== real && isInside(each, real));
    if (whole.text.includes(UNKNOWN) || path.includes(UNKNOWN))
      ask(shell, "This removes a folder whose name is known only when it runs.");
    else if (isPartial && isInside(project, real)) continue;
    else if (isInside(real, project) || isInside(real, realPath(homedir())))
      deny(shell, `This removes ${real}, which holds the whole project or the home folder.`);
    else if (!isInside(project, real) && (!isTemporary || isInside(realPath(homedir()), real)))
      ask(shell, `This removes ${real}, which is outside the project.`);
  }
}

export function checkFind(shell: Shell, args: readonly ShellWord[]): void {
  const runsRm = (index: number): boolean => /^-(exec|ok)(dir)?$/.test(args[index - 1]?.text ?? "");
  if (!args.some(({ text }, index) => text === "-delete" || (basename(text) === "rm" && runsRm(index)))) return;
  const given = args.filter(({ text }) => !/^-[HLP]$/.test(text));
  const end = given.findIndex(({ text }) => /^[-(!]/.test(text));
  const isPartial = args.some(({ text }) => /^-(i?(name|path|regex)|empty|[acm](time|min)|size|newer)$/.test(text));
  for (const start of end === 0 ? [literal(".")] : given.slice(0, end)) {
    checkRemoval(shell, start, isPartial);
    checkWrite(shell, start);
  }
}

function withoutExclusions(args: readonly ShellWord[]): ShellWord[] {
  return args.filter(
    ({ text }, index) => !/^--exclude(-dir)?=/.test(text) && !/^--exclude(-dir)?$/.test(args[index - 1]?.text ?? ""),
  );
}

function writtenBy(name: string, args: readonly ShellWord[]): ShellWord[] {
  const operands = operandsOf(args);
  const editsInPlace = /^(sed|perl)$/.test(name) && hasOption(args, "i", "in-place");
  const written = WRITES_ALL.test(name) || editsInPlace ? [...operands] : [];
  const last = operands.at(-1);
  if (WRITES_LAST.test(name) && last) {
    const inside = operands.slice(0, -1).map(({ text }) => literal(`${last.text}/${basename(text)}`));
    written.push(last, ...inside);
  }
  const outputOption = { curl: /^(-\w*o|--output)$/, wget: /^(-\w*O|--output-document)$/, cp: /^-t$/ }[name];
  return [
    ...written,
    ...args.filter((_each, index) => outputOption?.test(args[index - 1]?.text ?? "")),
    ...args.flatMap(
      ({ text }) => /^(?:of|--output(?:-document)?|--target-directory)=(.+)/s.exec(text)?.slice(1).map(literal) ?? [],
    ),
  ];
}

/** The rules on which files a program reads, changes and removes. */
export function checkFiles(shell: Shell, name: string, all: readonly ShellWord[]): void {
  const args = TAKES_EXCLUSIONS.test(name) ? withoutExclusions(all) : all;
  if (/^(mkfs(\..*)?|wipefs)$/.test(name)) deny(shell, `${name} erases a disk.`);
  // With an option that we cannot see, it may be recursive.
  const hasHiddenOption = args.length > 1 && args.some(({ text }) => text.startsWith(`-${UNKNOWN}`));
  if (name === "rm" && (hasOption(args, "rR", "recursive") || hasHiddenOption))
    for (const target of operandsOf(args)) checkRemoval(shell, target);
  for (const target of writtenBy(name, args)) checkWrite(shell, target);
  if (SEES_ONLY_NAMES.test(name)) return;
  for (const argument of args) {
    // The file may be part of a word: --file=.env, -f.env, @.env, HEAD:.env.
    const tails = [/^[^=]*=[@<]?(.+)/s, /^-\w(.+)/s, /^[^:@]*[:@](.+)/s].flatMap(
      (shape) => shape.exec(argument.text)?.[1] ?? [],
    );
    for (const text of [argument.text, ...tails]) checkAccess(shell, { ...argument, text }, "read");
  }
}
