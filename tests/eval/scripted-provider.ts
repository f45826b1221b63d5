import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { factsOf, profileOf } from "../support/hosts";

/** A skill to load, a shell command to run, an HTTP status to fail with, or a reply that breaks off. */
export type Move = { skill: string } | { shell: string } | { status: number } | "cut-off";

/** A model's API on loopback. For each marker in a prompt, `moves` gives the model's moves in the nth run of it. */
export async function startProvider(host, moves: Record<string, (run: number) => Move[]>) {
  const { parse, encode } = (await factsOf(host).adapter.testing()).driver;
  const requests = [];
  const runs = {};
  const server = createServer(async (request, response) => {
    const raw = await text(request);
    const parsed = parse(request.url.split("?")[0], request.headers, JSON.parse(raw));
    const marker = Object.keys(moves).find((each) => raw.includes(each));
    requests.push({ marker, raw, url: request.url, headers: request.headers });
    const turn = parsed.messages.filter(({ role }) => role === "tool").length;
    if (turn === 0) runs[marker] = (runs[marker] ?? -1) + 1;
    const move = moves[marker](runs[marker])[turn];
    if (move?.status) {
      const key = request.headers["x-api-key"] ?? request.headers.authorization;
      return response.writeHead(move.status, { "retry-after": "0" }).end(`Trouble with ${key}`);
    }
    const call = move?.skill
      ? profileOf(host).modelCalls.skill(parsed.offered.skills.find(({ name }) => name === move.skill))
      : move?.shell && profileOf(host).modelCalls.shell(move.shell);
    const id = `call_${requests.length}`;
    const stream = encode(call ? { id, call } : { id, text: "Here you are." });
    response
      .writeHead(200, { "content-type": "text/event-stream" })
      .end(move === "cut-off" ? stream.slice(0, 40) : stream);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  server.unref();
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}
