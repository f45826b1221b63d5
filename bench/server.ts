import { spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { createInterface } from "node:readline";
import { ENVIRONMENT, interleave, median, milliseconds, type Row } from "./measure";
import { peakMegabytes } from "./memory";
import { built, EMPTY_SCRIPT, labKit, tools } from "./projects";
import { bundleSdkServer } from "./sdk-servers";

const CALLS = 20_000;
const IN_FLIGHT = 32;

interface Answer {
  tools?: unknown[];
  content?: { text: string }[];
}

interface Client {
  pid: number | undefined;
  request(method: string, params?: object): Promise<Answer>;
  close(): Promise<unknown>;
}

/** The least that a client can do, so that the time is the server's. */
async function connect(file: string): Promise<Client> {
  const child = spawn(process.execPath, [file], { env: ENVIRONMENT, stdio: ["pipe", "pipe", "inherit"] });
  const exited = once(child, "exit");
  const waiting = new Map<number, (answer: Answer) => void>();
  let lastId = 0;
  let unsent = "";
  const send = (message: object): void => {
    if (!unsent) {
      process.nextTick(() => {
        child.stdin.write(unsent);
        unsent = "";
      });
    }
    unsent += `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`;
  };
  createInterface({ input: child.stdout }).on("line", (line) => {
    const { id, result = {} } = JSON.parse(line);
    waiting.get(id)?.(result);
    waiting.delete(id);
  });
  const request: Client["request"] = (method, params) =>
    new Promise((resolve) => {
      waiting.set(++lastId, resolve);
      send({ id: lastId, method, params });
    });
  await request("initialize", {
    protocolVersion: "2025-11-25",
    capabilities: {},
    clientInfo: { name: "bench", version: "1" },
  });
  send({ method: "notifications/initialized" });
  const close = (): Promise<unknown> => {
    child.kill();
    return exited;
  };
  return { pid: child.pid, request, close };
}

async function callStamp({ request }: Client): Promise<void> {
  const answer = await request("tools/call", { name: "stamp", arguments: { label: "bench" } });
  if (!answer.content?.[0]?.text.startsWith("bench ok")) throw new Error(`A wrong answer: ${JSON.stringify(answer)}`);
}

async function timeStart(file: string, toolCount: number): Promise<{ list: number; result: number }> {
  const start = performance.now();
  const client = await connect(file);
  const listed = (await client.request("tools/list")).tools?.length;
  const list = performance.now() - start;
  await callStamp(client);
  const result = performance.now() - start;
  await client.close();
  if (listed !== toolCount) throw new Error(`${file} listed ${listed} tools.`);
  return { list, result };
}

/** Started in the same way as the servers, and timed to its exit. */
async function timeEmpty(): Promise<{ list: number; result: number }> {
  const start = performance.now();
  await once(spawn(process.execPath, [EMPTY_SCRIPT], { env: ENVIRONMENT, stdio: ["pipe", "pipe", "inherit"] }), "exit");
  const time = performance.now() - start;
  return { list: time, result: time };
}

async function load(file: string): Promise<{ rate: number; megabytes: number }> {
  const client = await connect(file);
  await callStamp(client);
  let left = CALLS;
  const keepCalling = async (): Promise<void> => {
    while (left-- > 0) await callStamp(client);
  };
  const start = performance.now();
  await Promise.all(Array.from({ length: IN_FLIGHT }, keepCalling));
  const rate = (CALLS * 1000) / (performance.now() - start);
  const megabytes = peakMegabytes(client.pid);
  await client.close();
  return { rate, megabytes };
}

function contestants<T>(toolCount: number, measure: (file: string) => T): Record<"ours" | "sdk1" | "sdk2", () => T> {
  const ours = path.join(built(labKit(tools(toolCount))), "claude/lab-kit/server/index.cjs");
  const [sdk1, sdk2] = [bundleSdkServer("1.x", toolCount), bundleSdkServer("2.x", toolCount)];
  return { ours: () => measure(ours), sdk1: () => measure(sdk1), sdk2: () => measure(sdk2) };
}

function medianOf<Key extends string>(samples: readonly Record<Key, number>[], key: Key): number {
  return median(samples.map((sample) => sample[key]));
}

// Each row is against whichever SDK does better in it.
async function measureStart(toolCount: number): Promise<Row[]> {
  const servers = contestants(toolCount, (file) => timeStart(file, toolCount));
  const { ours, sdk1, sdk2, empty } = await interleave(41, { ...servers, empty: timeEmpty });
  const label = (what: string): string =>
    `Server with ${toolCount === 1 ? "1 tool" : `${toolCount} tools`}, spawn to ${what}`;
  const against = (key: "list" | "result", other: number): string =>
    `${milliseconds(medianOf(ours, key))} against ${milliseconds(other)}`;
  const sooner = (key: "list" | "result", what: string, atLeast: number): Row => {
    const sdk = Math.min(medianOf(sdk1, key), medianOf(sdk2, key));
    return {
      measure: label(what),
      seen: against(key, sdk),
      value: sdk / medianOf(ours, key),
      unit: "x sooner than the SDK",
      atLeast,
    };
  };
  const floor = medianOf(empty, "list");
  return [
    {
      measure: label("the tool list"),
      seen: against("list", floor),
      value: medianOf(ours, "list") / floor,
      unit: "x empty",
      atMost: 1.3,
    },
    sooner("list", "the tool list", 2.5),
    sooner("result", "the first result", 2),
  ];
}

async function measureLoad(): Promise<Row[]> {
  const { ours, sdk1, sdk2 } = await interleave(7, contestants(1, load));
  const rate = medianOf(ours, "rate");
  const sdkRate = Math.max(medianOf(sdk1, "rate"), medianOf(sdk2, "rate"));
  const memory = medianOf(ours, "megabytes");
  const sdkMemory = Math.min(medianOf(sdk1, "megabytes"), medianOf(sdk2, "megabytes"));
  return [
    {
      measure: `Calls a second, ${IN_FLIGHT} in flight`,
      seen: `${rate.toFixed(0)} against ${sdkRate.toFixed(0)}`,
      value: rate / sdkRate,
      unit: "x the SDK",
      atLeast: 2,
    },
    {
      measure: "Peak memory under that load",
      seen: `${memory.toFixed(0)} MB against ${sdkMemory.toFixed(0)} MB`,
      value: memory / sdkMemory,
      unit: "x the SDK",
      atMost: 1,
    },
  ];
}

export async function measureServer(): Promise<Row[]> {
  return [...(await measureStart(1)), ...(await measureStart(100)), ...(await measureLoad())];
}
