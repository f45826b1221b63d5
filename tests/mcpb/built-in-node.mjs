// Loads a server as Claude Desktop's built-in Node is reported to: with import(), and with messages in place of pipes.
import { PassThrough } from "node:stream";
import { pathToFileURL } from "node:url";

const stdin = new PassThrough();
Object.defineProperty(process, "stdin", { value: stdin });
process.on("message", (line) => stdin.write(line));
process.on("disconnect", () => stdin.end());
process.stdout.write = (text) => process.send(String(text));
// This ties the console to that stream before the server is loaded.
console.log(JSON.stringify({ jsonrpc: "2.0", method: "notifications/host" }));
await import(pathToFileURL(process.argv[2]).href);
