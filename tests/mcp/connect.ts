import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import http from "node:http";
import path from "node:path";
import { createInterface } from "node:readline";
import { afterAll } from "vitest";
import { tempFolder } from "../support/project";

export const MODERN = "2026-07-28";
export const LEGACY = "2025-11-25";
export const ERAS = [MODERN, LEGACY];
export const ENVELOPE = {
  "io.modelcontextprotocol/protocolVersion": MODERN,
  "io.modelcontextprotocol/clientCapabilities": {},
  "io.modelcontextprotocol/clientInfo": { name: "test", version: "1.0.0" },
};
export const INITIALIZE = { protocolVersion: LEGACY, capabilities: {}, clientInfo: { name: "test", version: "1.0.0" } };

const children: ChildProcess[] = [];
afterAll(() => {
  for (const child of children.splice(0)) child.kill("SIGKILL");
});

/** A process with an empty home and no variable of this one's. */
export function startProcess(args: string[], env = {}, command = process.execPath) {
  const home = tempFolder();
  const child = spawn(command, args, { cwd: home, env: { HOME: home, USERPROFILE: home, ...env } });
  children.push(child);
  const output = { stderr: "" };
  child.stderr.setEncoding("utf8").on("data", (text) => {
    output.stderr += text;
  });
  child.stdin.on("error", () => {});
  const exited = once(child, "close").then(([code]) => code);
  const died = exited.then((code) => Promise.reject(new Error(`It exited with ${code}: ${output.stderr}`)));
  died.catch(() => {});
  return { child, home, output, exited, died };
}

export function request(id: string | number, method: string, params = {}, era = LEGACY) {
  const meta = era === MODERN ? { _meta: { ...ENVELOPE, ...params._meta } } : {};
  return { jsonrpc: "2.0", id, method, params: { ...params, ...meta } };
}

export const stdioEntry = (dist: string, box = "agent-plugins") => path.join(dist, box, "kit/server/index.cjs");
export const httpEntry = (dist: string) => path.join(dist, "remote/kit_server/index.mjs");

/** The stdio server, spoken to line by line. A line from it that is not JSON fails the test run. */
export function startStdio(dist: string, box?: string) {
  const started = startProcess([stdioEntry(dist, box)]);
  const received = [];
  const waiting = new Map();
  createInterface({ input: started.child.stdout, crlfDelay: Number.POSITIVE_INFINITY }).on("line", (line) => {
    const message = JSON.parse(line);
    received.push(message);
    waiting.get(message.id)?.(message);
  });
  const write = (data: string | Uint8Array) => started.child.stdin.write(data);
  const send = (message: object) => write(`${JSON.stringify(message)}\n`);
  const answerTo = (id) => Promise.race([new Promise((resolve) => waiting.set(id, resolve)), started.died]);
  let count = 0;
  /** Every message that the server sent up to and including the answer. */
  const exchange = async (method: string, params = {}, era = LEGACY) => {
    const [id, from] = [`ask-${count++}`, received.length];
    send(request(id, method, params, era));
    await answerTo(id);
    return received.slice(from);
  };
  const ask = async (method: string, params = {}, era = LEGACY) => (await exchange(method, params, era)).at(-1);
  return { ...started, received, write, send, answerTo, exchange, ask };
}

export function headersFor({ method, params }: ReturnType<typeof request>) {
  const modern = params._meta?.["io.modelcontextprotocol/protocolVersion"];
  return {
    "content-type": "application/json",
    accept: "application/json, text/event-stream",
    "mcp-protocol-version": modern ?? LEGACY,
    ...(modern && { "mcp-method": method }),
    ...(modern && typeof params.name === "string" && { "mcp-name": params.name }),
  };
}

export function messagesIn(text: string) {
  if (text.startsWith("{")) return [JSON.parse(text)];
  return [...text.matchAll(/^data: ([^\n]+)/gm)].map(([, json]) => JSON.parse(json));
}

/** Through node:http, since fetch will not send a Host of our choosing. */
export function send(url: string, { method = "POST", headers = {}, body = [] as (string | Uint8Array)[] } = {}) {
  return new Promise<{ status: number; headers: http.IncomingHttpHeaders; text: string }>((resolve, reject) => {
    const outgoing = http.request(url, { method, headers }, async (incoming) => {
      const text = await incoming.toArray().then((chunks) => Buffer.concat(chunks).toString(), reject);
      resolve({ status: incoming.statusCode, headers: incoming.headers, text });
    });
    for (const chunk of body) outgoing.write(chunk);
    outgoing.on("error", reject).end();
  });
}

export function httpClient(url: string) {
  const post = (message, headers = {}) =>
    send(url, { headers: { ...headersFor(message), ...headers }, body: [JSON.stringify(message)] });
  const exchange = async (method: string, params = {}, era = LEGACY, headers = {}) =>
    messagesIn((await post(request(1, method, params, era), headers)).text);
  const ask = async (...args: Parameters<typeof exchange>) => (await exchange(...args)).at(-1);
  return { url, post, exchange, ask };
}

/** Starts a program that prints its address, on a free port. */
export async function startHttp(args: string[], env = {}) {
  const started = startProcess([...args, "--port", "0"], env);
  let printed = "";
  const url = await Promise.race([
    new Promise<string>((resolve) =>
      started.child.stdout.setEncoding("utf8").on("data", (text) => {
        printed += text;
        const found = /http:\/\/\S+\/mcp/.exec(printed);
        if (found) resolve(found[0]);
      }),
    ),
    started.died,
  ]);
  return { ...started, ...httpClient(url), printed: () => printed };
}

export const textOf = (answer) => answer.result.content[0].text;
