import type { Syntax } from "./options";

/** A program that runs the rest of its arguments. Each list names options, and is separated by spaces. */
export interface Wrapper extends Syntax {
  /** How many operands of its own come before the command. */
  operands?: number;
  /** `NAME=value` may come before the command. */
  assigns?: boolean;
  /** With one of these it runs nothing. */
  idle?: string;
  /** The value of one of these is a script for a shell. */
  script?: string;
  /** The value of one of these is the folder to run in. */
  folder?: string;
  /** Given no command, it starts a shell: always, or with one of these. */
  shell?: true | string;
  /** It is part of the shell, so a `cd` behind it lasts. */
  isBuiltin?: boolean;
}

const SU: Wrapper = {
  short: "flmpPc:g:G:s:u:w:",
  long: "command: session-command: group: supp-group: shell: user: whitelist-environment:",
  permutes: true,
  operands: Number.POSITIVE_INFINITY,
  script: "c command session-command",
  shell: true,
};

/** The options are those of GNU's and of BSD's programs together. */
export const WRAPPERS: Record<string, Wrapper> = {
  builtin: { short: "", isBuiltin: true },
  busybox: { short: "" },
  caffeinate: { short: "dimsut:w:" },
  chroot: { short: "g:G:u:", long: "groups: userspec:", operands: 1, shell: true },
  chrt: { short: "abdefimoprRvD:P:T:", long: "sched-deadline: sched-period: sched-runtime:", operands: 1, idle: "m p" },
  command: { short: "pvV", idle: "v V", isBuiltin: true },
  doas: { short: "Lnsa:C:u:", idle: "C L", shell: "s" },
  env: { short: "0iva:C:P:S:u:", long: "argv0: chdir: split-string: unset:", assigns: true, folder: "C chdir" },
  exec: { short: "cla:" },
  flock: { short: "eFnosuxE:w:", long: "conflict-exit-code: timeout: wait:", operands: 1 },
  ionice: { short: "tc:n:p:P:u:", long: "class: classdata: pid: pgid: uid:", idle: "p P u pid pgid uid" },
  nice: { short: "0123456789n:", long: "adjustment:" },
  nocorrect: { short: "", isBuiltin: true },
  noglob: { short: "", isBuiltin: true },
  nohup: { short: "" },
  runuser: SU,
  setsid: { short: "cfw" },
  stdbuf: { short: "e:i:o:", long: "error: input: output:" },
  strace: { short: "cCdDfFiknqrtTvwxyzZa:b:e:E:I:o:O:p:P:s:S:u:U:X:", long: "attach: env: output: trace: user:" },
  su: SU,
  sudo: {
    short: "AbBEeHiKklnNPSsVva:c:C:D:g:h:p:R:r:T:t:U:u:",
    long: "chdir: chroot: close-from: command-timeout: group: host: other-user: prompt: role: type: user:",
    assigns: true,
    idle: "e l edit list",
    folder: "D chdir",
    shell: "i s login shell",
  },
  taskset: { short: "acp", operands: 1, idle: "p pid" },
  time: { short: "ahlpqvf:o:", long: "format: output:" },
  timeout: { short: "fpvk:s:", long: "kill-after: signal:", operands: 1 },
  unbuffer: { short: "p" },
  watch: { short: "bcCegprtwxd::n:q:", long: "equexit: exec interval:" },
  xargs: {
    short: "0oprtxa:d:E:e::I:i::J:L:l::n:P:R:s:S:",
    long: "arg-file: delimiter: max-args: max-chars: max-procs: process-slot-var: replace::",
  },
};
