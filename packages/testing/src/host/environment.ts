import { lstatSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { delimiter, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { settingVariable } from "@hostpack/core";
import { binaryVariable, findProgram, pathFolders } from "@hostpack/programs";
import type { DrivenHost } from "./driven-host";
import { HostRunError } from "./errors";

const IS_WINDOWS = process.platform === "win32";

/** Variables that decide where a host keeps its state or how it reaches the network. */
const RESERVED = /^(HOME|HOMEDRIVE|HOMEPATH|USERPROFILE|(LOCAL)?APPDATA|XDG_\w+|TMPDIR|TE?MP|(HTTPS?|ALL|NO)_PROXY)$/;

export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== ".." && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

export function requireLoopback(url: string, what: string): void {
  const hostname = URL.canParse(url) ? new URL(url).hostname : "";
  if (["127.0.0.1", "localhost", "[::1]"].includes(hostname)) return;
  throw new HostRunError(`${what} must be a URL on 127.0.0.1, since tests stay off the network. It is "${url}".`);
}

function realConfigFolders({ allDrivers }: DrivenHost): string[] {
  return allDrivers.flatMap(({ configFolder: { name, variable } }) => {
    const moved = process.env[variable];
    return [join(homedir(), name), ...(moved ? [resolve(moved)] : [])];
  });
}

/** Refuses a value that holds a path into a host's real config folder. */
export function refuseRealConfig(host: DrivenHost, value: string, what: string): void {
  const paths = [value, ...value.split(delimiter), value.slice(value.indexOf("=") + 1)].filter(isAbsolute);
  const folder = realConfigFolders(host).find((real) => paths.some((path) => isInside(real, path)));
  if (folder) {
    throw new HostRunError(`${what} points into ${folder}, a host's real config folder. Tests get a throwaway one.`);
  }
}

export function checkExtraEnv(host: DrivenHost, extra: Record<string, string>, own: Record<string, string>): void {
  for (const [key, value] of Object.entries(extra)) {
    if (value === own[key]) continue;
    const name = key.toUpperCase();
    const isReserved = host.allDrivers.some(
      ({ configFolder, reservedEnv }) => name === configFolder.variable || reservedEnv.test(name),
    );
    if (isReserved || RESERVED.test(name)) {
      throw new HostRunError(
        `env.${key} cannot be set: it could lead the host out of its throwaway home or onto the network. Remove it.`,
      );
    }
    refuseRealConfig(host, String(value), `env.${key}`);
  }
}

/** Settings as the variables that a built plugin reads: `apiKey` of `lab-kit` is `LAB_KIT_API_KEY`. */
export function settingsAsEnv(plugin: string, settings: Record<string, string>): Record<string, string> {
  return Object.fromEntries(Object.entries(settings).map(([key, value]) => [settingVariable(plugin, key), value]));
}

/** Hosts run code from this folder, so it has to be this user's alone. */
function sharedCache(): string {
  const uid = process.getuid?.();
  const folder = join(tmpdir(), `hostpack-cache-${uid ?? "user"}`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const stats = lstatSync(folder);
  if (uid !== undefined && (stats.uid !== uid || !stats.isDirectory() || stats.mode & 0o022)) {
    throw new HostRunError(`Other users can write to ${folder}. Remove it, or set TMPDIR to a folder of your own.`);
  }
  return folder;
}

function searchPath(host: DrivenHost, binary: string, root: string): string[] {
  const git = findProgram("git", pathFolders());
  const tools = [dirname(process.execPath), ...(git ? [dirname(git)] : [])];
  if (IS_WINDOWS) {
    const system = join(process.env.SystemRoot ?? "C:\\Windows", "System32");
    return [dirname(binary), ...tools, system, join(system, "WindowsPowerShell", "v1.0")];
  }
  const bin = join(root, "bin");
  mkdirSync(bin);
  symlinkSync(binary, join(bin, host.command));
  return [bin, ...tools, "/usr/bin", "/bin"];
}

/** Builds a host's environment from nothing, and makes the folders that it names. */
export function createEnvironment(
  host: DrivenHost,
  binary: string,
  root: string,
  modelUrl: string,
): Record<string, string> {
  const home = join(root, "home");
  const temp = join(root, "tmp");
  const { driver } = host;
  const config = join(home, driver.configFolder.name);
  for (const folder of [config, temp]) mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (const [path, text] of Object.entries(driver.configFiles ?? {})) {
    mkdirSync(dirname(join(config, path)), { recursive: true });
    writeFileSync(join(config, path), text);
  }
  writeFileSync(join(home, ".gitconfig"), "[user]\n\tname = Test\n\temail = test@example.invalid\n");
  const proxy = {
    HTTP_PROXY: modelUrl,
    HTTPS_PROXY: modelUrl,
    ALL_PROXY: modelUrl,
    NO_PROXY: "127.0.0.1,localhost,::1",
  };
  const forSystem: Record<string, string> = IS_WINDOWS
    ? {
        USERPROFILE: home,
        APPDATA: join(home, "AppData", "Roaming"),
        LOCALAPPDATA: join(home, "AppData", "Local"),
        TEMP: temp,
        TMP: temp,
        SystemRoot: process.env.SystemRoot ?? "C:\\Windows",
        PATHEXT: ".COM;.EXE;.BAT;.CMD",
      }
    : Object.fromEntries(Object.entries(proxy).map(([key, value]) => [key.toLowerCase(), value]));
  return {
    PATH: [...new Set(searchPath(host, binary, root))].join(delimiter),
    HOME: home,
    TMPDIR: temp,
    XDG_RUNTIME_DIR: temp,
    LANG: "C.UTF-8",
    NO_COLOR: "1",
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_TERMINAL_PROMPT: "0",
    ...proxy,
    ...forSystem,
    [binaryVariable(host.name)]: binary,
    [driver.configFolder.variable]: config,
    ...driver.env({ temp, modelUrl, sharedCache: sharedCache() }),
  };
}
