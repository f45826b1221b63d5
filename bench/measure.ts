import { type SpawnSyncReturns, spawnSync } from "node:child_process";

/** One line of the report. */
export interface Row {
  measure: string;
  /** The medians behind `value`. */
  seen: string;
  value: number;
  unit: string;
  atMost?: number;
  atLeast?: number;
}

/** With `NODE_EXTRA_CA_CERTS` every start of Node 20 takes about 50 ms more, which would flatter each ratio. */
const { NODE_EXTRA_CA_CERTS: _certificates, NODE_OPTIONS: _options, ...inherited } = process.env;
export const ENVIRONMENT: NodeJS.ProcessEnv = inherited;

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] as number;
}

export function milliseconds(time: number): string {
  return `${time.toFixed(time < 100 ? 1 : 0)} ms`;
}

/** Runs every contestant once a round, starting one later each time, so that load and order hit all alike. */
export async function interleave<Name extends string, Sample>(
  rounds: number,
  contestants: Record<Name, () => Sample | Promise<Sample>>,
  { warmUp = true } = {},
): Promise<Record<Name, Sample[]>> {
  const names = Object.keys(contestants) as Name[];
  const samples = Object.fromEntries(names.map((name): [Name, Sample[]] => [name, []])) as Record<Name, Sample[]>;
  for (let round = warmUp ? -1 : 0; round < rounds; round++) {
    for (const index of names.keys()) {
      const name = names.at((index + round) % names.length) as Name;
      const sample = await contestants[name]();
      if (round >= 0) samples[name].push(sample);
    }
  }
  return samples;
}

/** The time of one Node process from spawn to exit. `isRight` keeps a quick failure from counting as a quick run. */
export function timeNode(
  args: readonly string[],
  input = "",
  isRight = ({ status }: SpawnSyncReturns<string>): boolean => status === 0,
): number {
  const start = performance.now();
  const result = spawnSync(process.execPath, args, { input, env: ENVIRONMENT, encoding: "utf8", maxBuffer: 1e8 });
  const time = performance.now() - start;
  if (!isRight(result)) throw new Error(`node ${args.join(" ")} went wrong:\n${result.stdout}${result.stderr}`);
  return time;
}

/** The user and system time of one Node process with all its threads. Node cannot tell that of a child, but bash can. */
export function processorTime(
  args: readonly string[],
  input: string,
  isRight = (_result: SpawnSyncReturns<string>): boolean => true,
): number {
  const line = ["-c", '"$@"; echo; times', "bash", process.execPath, ...args];
  const result = spawnSync("bash", line, { input, env: { ...ENVIRONMENT, LC_ALL: "C" }, encoding: "utf8" });
  const [, user, system] = /0m([\d.]+)s 0m([\d.]+)s\s*$/.exec(result.stdout) ?? [];
  if (!system || !isRight(result))
    throw new Error(`node ${args.join(" ")} went wrong:\n${result.stdout}${result.stderr}`);
  return (Number(user) + Number(system)) * 1000;
}
