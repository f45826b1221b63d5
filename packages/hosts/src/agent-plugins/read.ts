import type { FileTree, FoundJson, FoundServer } from "@hostpack/host-kit/read";
import { asObject, asText, asTexts, child, dropIf, findServers, insidePath, isLoopback } from "@hostpack/host-kit/read";
import { STANDARD_MANIFEST, STANDARD_SERVERS, standardSchema } from "./standard";

/** The version of the standard that a file's `$schema` names. */
export function standardVersion(found: FoundJson | undefined): string | undefined {
  return /^https?:\/\/agent-plugins\.org\/schemas\/([^/]+)\//.exec(asText(child(found, "$schema")?.value) ?? "")?.[1];
}

/** Whether the root manifest claims the standard. It looks at the text, so that broken JSON counts too. */
export function claimsStandard(tree: FileTree): boolean {
  const data = tree.file(STANDARD_MANIFEST)?.data;
  return data !== undefined && Buffer.from(data).toString("latin1").replaceAll("\0", "").includes("agent-plugins.org");
}

/** The servers of `mcp.json`, dropped where Agent Plugins 1.0.0 tells a host to drop them. */
export function readStandardServers(tree: FileTree): { serverSources: FoundJson[]; servers: FoundServer[] } {
  const source = tree.json(STANDARD_SERVERS);
  if (!source) return { serverSources: [], servers: [] };
  const whole = fileFault(source, standardVersion(tree.json(STANDARD_MANIFEST)));
  const servers = findServers([source]).map((server) => dropIf(server, whole ?? serverFault(server)));
  return { serverSources: [source], servers };
}

function fileFault({ value }: FoundJson, version: string | undefined): string | undefined {
  const { $schema, mcpServers, ...others } = asObject(value) ?? {};
  const schema = standardSchema("mcp", version);
  if ($schema !== schema) return `the "$schema" of mcp.json is not ${schema}`;
  if (!asObject(mcpServers)) return 'mcp.json has no "mcpServers" object';
  const [extra] = Object.keys(others);
  return extra === undefined ? undefined : `mcp.json has the extra key "${extra}"`;
}

function serverFault(server: FoundServer): string | undefined {
  const { type } = server.value;
  if (type !== "stdio" && type !== "streamable-http" && type !== "sse") {
    return 'its "type" is not "stdio", "streamable-http" or "sse"';
  }
  const allowed = type === "stdio" ? ["type", "command", "args", "env", "cwd"] : ["type", "url", "headers"];
  const extra = Object.keys(server.value).find((key) => !allowed.includes(key));
  if (extra !== undefined) return `the standard allows no "${extra}" key on a ${type} server`;
  return type === "stdio" ? stdioFault(server) : remoteFault(server);
}

function stdioFault({ command, value: { args = [], env = {}, cwd = "./" } }: FoundServer): string | undefined {
  const isBundled = command?.startsWith("./") && insidePath(command) !== undefined;
  if (!command || command.includes("${") || !(isBundled || /^[^\s/\\]+$/.test(command))) {
    return 'its "command" is neither one bare name nor a ./path with no placeholder';
  }
  if (!Array.isArray(args) || asTexts(args).length !== args.length) return 'its "args" is not a list of strings';
  const variables = textMap(env);
  if (!variables) return 'its "env" is not a map of strings';
  const reserved = ["PLUGIN_ROOT", "PLUGIN_DATA"].find((name) => name in variables);
  if (reserved) return `its "env" sets the reserved ${reserved}`;
  const folder = asText(cwd)?.replace(/^\$\{PLUGIN_(?:ROOT|DATA)\}(?:\/|$)/, "./");
  if (folder?.startsWith("./") && insidePath(folder) !== undefined) return undefined;
  return 'its "cwd" does not stay under ./, ${PLUGIN_ROOT} or ${PLUGIN_DATA}';
}

function remoteFault({ url = "", value: { headers = {} } }: FoundServer): string | undefined {
  if (!URL.canParse(url)) return 'its "url" is not an absolute URL';
  const { protocol, username, password } = new URL(url);
  if (username || password || url.includes("#")) return 'its "url" has a user name, a password or a fragment';
  if (protocol !== "https:" && !(protocol === "http:" && isLoopback(url)))
    return 'its "url" is neither HTTPS nor on loopback';
  const map = textMap(headers);
  const names = Object.keys(map ?? {}).map((name) => name.toLowerCase());
  const valid =
    map && new Set(names).size === names.length && names.every((name) => /^[\w!#$%&'*+.^`|~-]+$/.test(name));
  return valid ? undefined : 'its "headers" is not a map of strings with valid, distinct names';
}

function textMap(value: unknown): object | undefined {
  const map = asObject(value);
  return map && Object.values(map).every((item) => typeof item === "string") ? map : undefined;
}
