import { type JsonObject, type Setting, unsupported } from "@hostpack/core";
import { addIcon, commonManifest, type Packing, SERVER_ENTRY, settingField } from "@hostpack/host-kit";
import * as z from "zod/mini";
import { ROOT_VARIABLE, SETTING_PREFIX, USER_CONFIG } from "./layout";

const PNG = Buffer.from("89504e470d0a1a0a", "hex");

/** The form has no choices, and MCPB 2.1.2 cannot put several values into a variable. So both are typed as text. */
function formField(key: string, setting: Setting): JsonObject {
  const { options, multiple, description, ...field } = settingField(key, setting);
  const hint = multiple ? "Separate the values with commas." : options && `One of: ${[options].flat().join(", ")}.`;
  const shown = Array.isArray(field.default) ? field.default.join(", ") : field.default;
  // These would not come back as they are: it reads `$` as a pattern, and we split at commas. The server has them too.
  const isAltered = String(shown).includes("$") || (Array.isArray(field.default) && /,/.test(field.default.join("")));
  return {
    ...field,
    description: hint ? `${description} ${hint}` : description,
    default: isAltered ? undefined : shown,
  };
}

/** Leaves out, and reports, an optional value over which the whole bundle would be refused. */
function accepted(packing: Packing, option: string, isValid: boolean, wanted: string): boolean {
  const { name, configFile: file } = packing.plugin;
  if (isValid) return true;
  const gap = unsupported(`a bundle takes only ${wanted}`);
  packing.report({ kind: "plugin", name, file }, gap, { option, expected: true });
  return false;
}

function papers(packing: Packing): JsonObject {
  const { name, author = { name }, homepage, repository, icon } = packing.plugin;
  const url = (option: string, value: string | undefined): string | undefined =>
    value && accepted(packing, option, URL.canParse(value), "a whole URL") ? value : undefined;
  const { email } = author;
  const hasEmail = email && accepted(packing, "author.email", z.email().safeParse(email).success, "a plain address");
  const hasIcon = icon && accepted(packing, "icon", PNG.equals(icon.data.subarray(0, PNG.length)), "a PNG");
  const source = url("repository", repository);
  return {
    author: { name: author.name, email: hasEmail ? email : undefined, url: url("author.url", author.url) },
    homepage: url("homepage", homepage),
    repository: source ? { type: "git", url: source } : undefined,
    icon: hasIcon ? addIcon(packing, "assets")?.slice("./".length) : undefined,
  };
}

export function bundleManifest(packing: Packing): JsonObject {
  const { plugin } = packing;
  const settings = Object.entries(plugin.settings);
  const bySetting = (entry: (key: string, setting: Setting) => [string, JsonObject[string]]): JsonObject | undefined =>
    settings.length ? Object.fromEntries(settings.map(([key, setting]) => entry(key, setting))) : undefined;
  return {
    manifest_version: "0.3",
    ...commonManifest(plugin),
    display_name: plugin.displayName,
    ...papers(packing),
    server: {
      type: "node",
      entry_point: SERVER_ENTRY,
      mcp_config: {
        command: "node",
        args: [`\${${ROOT_VARIABLE}}/${SERVER_ENTRY}`],
        env: bySetting((key) => [SETTING_PREFIX + key.toUpperCase(), `${USER_CONFIG}${key}}`]),
      },
    },
    tools: plugin.tools.map(({ name, description }) => ({ name, description })),
    compatibility: { runtimes: { node: ">=20.0.0" } },
    user_config: bySetting((key, setting) => [key, formField(key, setting)]),
    // The format gives the server no name, and the other boxes know it by this one.
    _meta: { hostpack: { server: plugin.server.name } },
  };
}
