import type { HostView } from "@hostpack/host-kit/read";
import { asText, atMember, insidePath, type Report } from "@hostpack/host-kit/read";
import { encodingOf } from "@hostpack/text";
import { imageMeta } from "image-meta";
import { CLAUDE_MANIFEST } from "../../box";
import { isRefusedName } from "../../reserved-name";

const KIB = 1024;
const IMAGE_OR_FONT = /\.(?:png|jpe?g|gif|webp|svg|ttf|otf|woff2?)$/i;
const LISTING_URLS = ["homepage", "documentationUrl", "supportUrl", "privacyPolicyUrl", "termsOfServiceUrl"];

/** What `claude plugin validate --profile directory` and Anthropic's submission checklist ask. */
export function checkDirectory(plugin: HostView, report: Report): void {
  const { manifest } = plugin;
  const data = report.tree.file(CLAUDE_MANIFEST)?.data;
  if (data && encodingOf(data) === "utf-8 with a BOM") {
    report.error(
      "file-encoding",
      "Anthropic's directory refuses a manifest with a BOM.",
      "Save it as UTF-8 with no BOM.",
      manifest,
    );
  } else if (!data) {
    report.error(
      "manifest-missing",
      "Anthropic's directory lists no plugin without a manifest.",
      `Add ${CLAUDE_MANIFEST}.`,
    );
  }
  if (/[^ -~]/.test(plugin.name)) {
    const message = `Anthropic's directory refuses the name "${plugin.name}", which is not ASCII.`;
    report.error(
      "plugin-name-invalid",
      message,
      'Use ASCII in "name", and put the full spelling in "displayName".',
      manifest && atMember(manifest, "name"),
    );
  }
  if (isRefusedName(plugin.name)) {
    const message = `Anthropic's directory keeps the name "${plugin.name}" for Anthropic's own plugins.`;
    report.error("plugin-name-reserved", message, "Name it for what it does.", manifest && atMember(manifest, "name"));
  }
  checkIcon(plugin, report);
  checkSize(report);
  if (!manifest) return;
  for (const key of LISTING_URLS) {
    const url = asText(manifest.value[key]);
    if (url === undefined || url.startsWith("https://")) continue;
    report.warning(
      "url-insecure",
      `A directory shows "${key}" only when it is an HTTPS address.`,
      "Start it with https://.",
      atMember(manifest, key),
    );
  }
  const isRemote = plugin.servers.some(({ url }) => url) || plugin.hooks.some(({ type }) => type === "http");
  if (isRemote && manifest.value.privacyPolicyUrl === undefined) {
    const message = "The plugin sends data to a remote server and names no privacy policy.";
    report.warning("privacy-url-missing", message, 'Add "privacyPolicyUrl" to the manifest.', { file: manifest.file });
  }
}

function checkIcon({ manifest }: HostView, report: Report): void {
  const fix = "Give the plugin a square PNG or JPEG icon, 512 to 2,048 pixels wide and under 2 MB.";
  const declared = asText(manifest?.value.icon);
  if (declared?.startsWith("https://")) return;
  const path =
    declared ??
    report.tree.under(".").find((file) => /^(?:\.claude-plugin\/|assets\/)?icon\.(?:png|jpe?g)$/.test(file));
  if (path === undefined) {
    report.warning("icon-missing", "The plugin has no icon.", fix);
    return;
  }
  const file = report.tree.file(insidePath(path) ?? "");
  const fault = file ? iconFault(file.data) : "does not exist";
  if (fault) report.warning("icon-invalid", `The icon ${path} ${fault}.`, fix, file ? { file: file.path } : manifest);
}

function iconFault(data: Uint8Array): string | undefined {
  try {
    const { type, width = 0, height } = imageMeta(data);
    if (type !== "png" && type !== "jpg") return "is neither PNG nor JPEG";
    if (width !== height || width < 512 || width > 2048) return `is ${width} by ${height} pixels`;
    return data.length < 2 * KIB * KIB ? undefined : "is over 2 MB";
  } catch {
    return "is not an image";
  }
}

function checkSize(report: Report): void {
  const { files } = report.tree.source;
  const fix = "Leave out what the plugin does not need at run time.";
  if (files.length > 512) {
    report.warning(
      "directory-limit",
      `Anthropic's directory holds a plugin of over 512 files for review; this has ${files.length}.`,
      fix,
    );
  }
  for (const { path: file, data } of files) {
    if (data.length >= 5 * KIB * KIB)
      report.error("directory-limit", "Anthropic's directory takes no file of 5 MiB or more.", fix, { file });
    else if (data.length >= 256 * KIB && !IMAGE_OR_FONT.test(file)) {
      report.warning(
        "directory-limit",
        "Anthropic's directory holds a plugin for review when a file is 256 KiB or more.",
        fix,
        { file },
      );
    }
  }
}
