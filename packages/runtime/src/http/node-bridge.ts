import type { IncomingMessage, ServerResponse } from "node:http";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import type { Handler } from "./types";

/** Reads only as far as it is asked to. Unlike `Readable.toWeb`, giving up on it leaves the socket open for a 413. */
function bodyOf(incoming: IncomingMessage): ReadableStream<Uint8Array> {
  return new ReadableStream(
    {
      start(controller): void {
        incoming.pause().on("data", (chunk: Buffer) => {
          incoming.pause();
          controller.enqueue(chunk);
        });
        incoming.on("end", () => controller.close()).on("error", (thrown) => controller.error(thrown));
      },
      pull: () => void incoming.resume(),
    },
    { highWaterMark: 0 },
  );
}

function toRequest(incoming: IncomingMessage, signal: AbortSignal): Request {
  const { method, url = "/", headersDistinct } = incoming;
  const headers = Object.entries(headersDistinct).flatMap(([name, values = []]) =>
    values.map((value): [string, string] => [name, value]),
  );
  const body = method === "POST" ? bodyOf(incoming) : undefined;
  return new Request(new URL(url, `http://${incoming.headers.host ?? ""}`), {
    method,
    headers,
    signal,
    body,
    duplex: "half",
  });
}

/** Serves one request of `node:http` with a fetch handler. It never throws. */
export async function bridge(
  fetch: Handler["fetch"],
  incoming: IncomingMessage,
  outgoing: ServerResponse,
): Promise<void> {
  const gone = new AbortController();
  let request: Request | undefined;
  // The listener also keeps the request alive: once that is collected, its signal no longer follows ours.
  outgoing.on("close", () => request && !outgoing.writableFinished && gone.abort());
  try {
    request = toRequest(incoming, gone.signal);
    const response = await fetch(request);
    outgoing.writeHead(response.status, [...response.headers].flat());
    if (response.body) await pipeline(Readable.fromWeb(response.body), outgoing);
    else outgoing.end();
  } catch {
    // The request has no Web form, or the client has gone.
    if (outgoing.headersSent) outgoing.destroy();
    else outgoing.writeHead(request ? 500 : 400).end();
  }
  // A client that is still sending reads our answer only once the rest has been taken off its hands.
  incoming.removeAllListeners("data").resume();
}
