import { spawnSync } from "node:child_process";

const OUTPUT_LENGTH = 3000;

interface RunOptions {
  cwd: string;
  seconds: number;
  /** Given as the last argument. */
  file?: string;
}

/** Runs a shell command. Gives the end of what it printed when it fails, and nothing when it passes. */
export function failureOf(command: string, { cwd, seconds, file }: RunOptions): string | undefined {
  // The model chooses a file's name, so it reaches the shell as a variable, whose value is never read as a command.
  const argument = process.platform === "win32" ? ' "%EDITED_FILE%"' : ' "$EDITED_FILE"';
  const { status, stdout, stderr, error } = spawnSync(file ? command + argument : command, {
    cwd,
    env: { ...process.env, EDITED_FILE: file },
    shell: true,
    encoding: "utf8",
    timeout: seconds * 1000,
    maxBuffer: 64 * 1024 * 1024,
  });
  if (status === 0) return undefined;
  return (
    [stdout, stderr, error?.message].filter(Boolean).join("\n").trim().slice(-OUTPUT_LENGTH) || "It printed nothing."
  );
}
