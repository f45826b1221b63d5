import type { HostName } from "@hostpack/core";
import { titleOf } from "../../hosts";
import { kindName } from "../format";
import type { InspectedPart, InspectedPlugin } from "../model";
import { html, type Markup } from "./html";

/** With more, a column is too narrow for a name and its notes. */
const MOST_COLUMNS = 4;

export function partsSection(plugin: InspectedPlugin): Markup {
  const isWide = plugin.hosts.length > MOST_COLUMNS;
  const lead = isWide
    ? html`${["native", "emulated", "absent"].map((level) => html`<span class="key ${level}">${mark(level)}${level}</span> `)}
        Open a part for its name and notes in each host.`
    : "Each part, under the name that each host gives it.";
  const hasParts = plugin.parts.length > 0;
  return html`<section class="parts">
    <h2>What loads when</h2>
    <p class="lead">${hasParts ? lead : "It has no parts."}</p>
    ${hasParts && (isWide ? matrix(plugin) : grid(plugin))}
  </section>`;
}

function label({ kind, name }: InspectedPart): Markup {
  return html`<span class="kind ${kind}">${kindName(kind)}</span> ${name}`;
}

function mark(level: string, text = level): Markup {
  return html`<span class="mark" role="img" aria-label="${text}" title="${text}"></span>`;
}

const levelOf = ({ hosts }: InspectedPart, host: HostName): string => hosts[host]?.level ?? "absent";

function inHost(part: InspectedPart, host: HostName): Markup {
  const [level, { id, loads, notes = [] }] = [levelOf(part, host), part.hosts[host] ?? {}];
  return html`<div class="cell">
    ${mark(level)}${id && html`<code>${id}</code>`}
    ${level !== "native" && html`<span class="level">${level}</span>`}
    ${loads && html`<p class="note">${loads}</p>`}
    ${notes.map((note) => html`<p class="note remark">${note}</p>`)}
  </div>`;
}

function grid({ parts, hosts }: InspectedPlugin): Markup {
  const rows = parts.map(
    (part) => html`<tr>
      <th scope="row">${label(part)}</th>
      ${hosts.map((host) => html`<td class="${levelOf(part, host)}" data-host="${titleOf(host)}">${inHost(part, host)}</td>`)}
    </tr>`,
  );
  return html`<table class="grid">
    <thead><tr><th scope="col">Part</th>${hosts.map((host) => html`<th scope="col">${titleOf(host)}</th>`)}</tr></thead>
    <tbody>${rows}</tbody>
  </table>`;
}

/** One mark for each part and host. A part's row opens to what the grid would show. */
function matrix({ parts, hosts }: InspectedPlugin): Markup {
  const rows = parts.map((part) => {
    const levels = hosts.map((host) => ({ host, title: titleOf(host), level: levelOf(part, host) }));
    return html`<details>
      <summary><strong>${label(part)}</strong>
        ${levels.map(({ title, level }) => html`<span class="${level}">${mark(level, `${title}: ${level}`)}</span>`)}</summary>
      <dl>${levels.map(({ host, title, level }) => html`<dt>${title}</dt><dd class="${level}">${inHost(part, host)}</dd>`)}</dl>
    </details>`;
  });
  return html`<div class="matrix" style="--hosts:${hosts.length}">
    <p class="hosts"><i>Part</i>${hosts.map((host) => html`<b>${titleOf(host)}</b>`)}</p>${rows}
  </div>`;
}
