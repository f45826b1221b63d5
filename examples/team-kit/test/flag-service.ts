import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { onTestFinished } from "vitest";

/** A stand-in for the flag service, which keeps the requests that it gets. */
export async function flagService() {
  const requests: string[] = [];
  const server = createServer(async (request, response) => {
    let body = "";
    for await (const chunk of request) body += chunk;
    requests.push(`${request.method} ${request.url} ${body}`.trim());
    response.statusCode = request.headers.authorization === "Bearer good-token" ? 200 : 401;
    response.end(request.method === "GET" ? '{"dark-mode":true}' : "");
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void server.close());
  const flagsUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { requests, settings: { flagsUrl, flagsToken: "good-token" } };
}
