import { figure } from "@hostpack/core";
import { loadedHost, titleOf } from "../../hosts";
import {
  brokenNote,
  codeCounts,
  collect,
  ESTIMATE_NOTE,
  isOverview,
  kindName,
  PLUS_NOTE,
  plural,
  standingTokens,
} from "../format";
import type { InspectedPlugin, InspectResult } from "../model";
import { codeSection } from "./code-section";
import { budgetBar, costSection } from "./cost-section";
import { html, Markup } from "./html";
import { partsSection } from "./parts-section";
import { STYLE } from "./style";

/**
 * One self-contained page, as `hostpack inspect --html` writes it. It has no script and loads nothing.
 * @example await writeFile("report.html", inspectionPage(await inspect({ dir: "my-plugin" })));
 */
export function inspectionPage(result: InspectResult): string {
  const only = isOverview(result) ? undefined : result.plugins[0];
  const hosts = [...new Set(result.plugins.flatMap((plugin) => plugin.hosts))];
  const versions = hosts
    .map((host) => {
      const { testedVersion, notRun } = loadedHost(host) ?? {};
      return [titleOf(host), testedVersion, notRun && "(not run)"].filter(Boolean).join(" ");
    })
    .join(", ");
  const how = result.from === "source" ? "from its source" : "from its files, without running any of them";
  return `${
    html`<!doctype html>
    <html lang="en">
    <head>
      <meta charset="utf-8">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
      <link rel="icon" href="data:,">
      <title>${only?.name ?? result.marketplace?.name} · hostpack inspect</title>
      <style>${new Markup(STYLE)}</style>
    </head>
    <body><main>
      ${only ? pluginHeader(only) : marketplaceHeader(result)}
      ${result.diagnostics.map(({ file, message }) => html`<p class="alert">Not read: ${file}. ${message}</p>`)}
      ${only ? sections(only) : overview(result)}
      <footer>Made by <code>hostpack inspect</code> ${how}${versions && `, for ${versions}`}.</footer>
    </main></body>
    </html>`.source
  }\n`;
}

function header(name: string, version: string | undefined, description: string | undefined, facts: string[]): Markup {
  return html`<header>
    <p class="brand">hostpack inspect</p>
    <h1>${name} ${version && html`<small>${version}</small>`}</h1>
    ${description && html`<p class="about">${description}</p>`}
    <p class="tags">${facts.map((fact) => html`<span>${fact}</span>`)}</p>
  </header>`;
}

function pluginHeader({ name, version, description, parts }: InspectedPlugin): Markup {
  const kinds = [...new Set(parts.map(({ kind }) => kind))];
  const counts = kinds.map((kind) => plural(parts.filter((part) => part.kind === kind).length, kindName(kind)));
  return header(name, version, description, counts);
}

function marketplaceHeader({ marketplace, plugins }: InspectResult): Markup {
  const running = plugins.filter(({ code }) => code.length > 0).length;
  const facts = [plural(plugins.length, "plugin"), `${figure(running)} with code that runs`];
  return header(marketplace?.name ?? "", undefined, undefined, facts);
}

function sections(plugin: InspectedPlugin): Markup {
  const broken = brokenNote(plugin);
  return html`${broken && html`<p class="alert">${broken}</p>`}${codeSection(plugin)}${costSection(plugin)}${partsSection(plugin)}`;
}

function overview({ plugins, marketplace }: InspectResult): Markup {
  const { together = [], remote = [] } = marketplace ?? {};
  const sorted = plugins.toSorted((a, b) => Number(b.code.length > 0) - Number(a.code.length > 0));
  return html`<section>
      <h2>All installed together</h2>
      <p class="lead">Plugins share each host's room for skills.</p>
      <div class="cards">${together.map(
        ({ host, budgets }) => html`<article class="card"><h3>${titleOf(host)}</h3>${budgets.map(budgetBar)}</article>`,
      )}</div>
    </section>
    <section>
      <h2>Plugins</h2>
      <p class="lead">Those with code come first, each with its tokens in every request. ${ESTIMATE_NOTE}
        ${PLUS_NOTE}</p>
      ${sorted.map(pluginFold)}
      ${
        remote.length > 0 &&
        html`<details><summary>Not read: ${plural(remote.length, "plugin")} from other places</summary>
          <pre>${remote.join("\n")}</pre></details>`
      }
    </section>`;
}

function pluginFold(plugin: InspectedPlugin): Markup {
  const { name, version, description, code, costs } = plugin;
  return html`<details class="plugin"><summary>
      <strong>${name} <small>${version}</small></strong>
      <span class="runs">${codeCounts(code) || html`<span class="none">no code</span>`}
        ${collect(plugin, "urls").length > 0 && html`<span class="chip warn">remote</span>`}
        ${collect(plugin, "unpinned").length > 0 && html`<span class="chip bad">unpinned</span>`}
        ${plugin.brokenIn.length > 0 && html`<span class="chip bad">has errors</span>`}</span>
      <span class="note">${costs.map((cost) => `${titleOf(cost.host)} ${standingTokens(cost)}`).join(" · ")}</span>
    </summary>
    ${description && html`<p class="about">${description}</p>`}
    ${sections(plugin)}
  </details>`;
}
