import { loadedHost, titleOf } from "../../hosts";
import { collect, hostLimit, kindName, plural } from "../format";
import type { InspectedPlugin, RunningCode } from "../model";
import { type Content, html, type Markup } from "./html";

const GRAVE = /^(?:block|approve|rewrite input|replace results)$|\(destructive\)$/;
const MOST_CARDS = 12;

export function codeSection(plugin: InspectedPlugin): Markup {
  const { code, hosts, otherCode, packages } = plugin;
  const isByModel = ({ kind }: RunningCode): boolean => kind === "bin" || kind === "script";
  const isRow = (entry: RunningCode): boolean =>
    entry.kind === "inline-command" || (isByModel(entry) && code.filter(isByModel).length > 1);
  const [rows, cards] = [code.filter(isRow), code.filter((entry) => !isRow(entry))];
  const hookHosts = hosts.filter((host) =>
    code.some(({ kind, launches }) => kind === "hook" && launches.some((launch) => launch.host === host)),
  );
  const lead =
    code.length === 0
      ? "None. It has no hook, server, bin, script or inline command."
      : "Local code runs with the user's rights, and can read whatever the user can.";
  return html`<section class="code">
    <h2>Whose code runs</h2>
    <p class="lead">${lead} ${hookHosts.length > 0 && "Hooks inherit the host's environment variables."}
      ${hookHosts.map((host) => loadedHost(host)?.hookCondition)}</p>
    ${cards.length > 0 && html`<div class="cards">${cards.map((entry) => card(entry, plugin))}</div>`}
    ${rows.length > 0 && rowList(rows)}
    <dl class="facts">
      ${fact(
        "Bundled packages",
        packages.map(({ name, version, license }) => html`${name} ${version} <i>${license}</i>`),
      )}
      ${fact("Remote addresses", collect(plugin, "urls"), "warn")}
      ${fact("Unpinned downloads", collect(plugin, "unpinned"), "bad")}
    </dl>
    ${
      otherCode.length > 0 &&
      html`<details><summary>${plural(otherCode.length, "other file")} of code, which the above may load</summary>
        <pre>${otherCode.join("\n")}</pre></details>`
    }
  </section>`;
}

function fact(label: string, values: readonly Content[], tone = ""): Markup {
  const chips = values.map((value) => html`<span class="chip ${tone}">${value}</span> `);
  const shown =
    values.length > MOST_CARDS ? html`<details><summary>${values.length}</summary>${chips}</details>` : chips;
  return html`<div><dt>${label}</dt><dd>${values.length > 0 ? shown : html`<span class="none">None found</span>`}</dd></div>`;
}

function card(entry: RunningCode, { hosts }: InspectedPlugin): Markup {
  const { kind, name, starts, sees, can, uses, notes, launches, unpinned, urls } = entry;
  const chips = (uses ?? can).map((power) => html`<span class="chip ${GRAVE.test(power) && "warn"}">${power}</span> `);
  const unused = uses ? can.filter((power) => !uses.includes(power)) : [];
  const row = (label: string, value: Content): Markup => html`<dt>${label}</dt><dd>${value}</dd>`;
  const limit = hostLimit(entry, hosts);
  const commands = [...new Set(launches.map(({ runs }) => runs))].map((runs) => {
    const where = launches.filter((launch) => launch.runs === runs).map(({ host }) => titleOf(host));
    return html`<span>${where.join(", ")}</span><pre>${runs}</pre>`;
  });
  return html`<article class="card">
    <h3><span class="kind ${kind}">${kindName(kind)}</span> ${name}</h3>
    <dl>
      ${row("Starts", starts)}
      ${sees.length > 0 && row("Sees", sees.join(", "))}
      ${chips.length > 0 && row(kind === "server" ? "Tools" : uses ? "Does" : "Can", chips)}
      ${limit && row(limit.label, limit.titles.join(", "))}
      ${urls.length > 0 && row("Reaches", urls.join(", "))}
      ${unpinned.length > 0 && row("Fetches", html`<span class="chip bad">${unpinned.join(", ")}, unpinned</span>`)}
    </dl>
    ${notes.length > 0 && html`<p class="note">${notes.join(" ")}</p>`}
    <details class="launch"><summary>${place(entry)}</summary>${commands}
      ${unused.length > 0 && html`<p class="note">Its event would also let it ${unused.join(", ")}.</p>`}</details>
  </article>`;
}

function rowList(entries: readonly RunningCode[]): Markup {
  const rows = entries.map(
    (entry) => html`<li><span class="kind ${entry.kind}">${kindName(entry.kind)}</span>
      <code>${entry.kind === "inline-command" ? entry.launches[0]?.runs : entry.name}</code>
      <span class="note">${entry.starts} · ${place(entry)}</span></li>`,
  );
  const list = html`<ul class="rows">${rows}</ul>`;
  if (entries.length <= MOST_CARDS) return list;
  return html`<details><summary>${entries.length} scripts and commands</summary>${list}</details>`;
}

function place({ file, line }: RunningCode): string {
  return line ? `${file}:${line}` : file;
}
