import { figure } from "@hostpack/core";
import { titleOf } from "../../hosts";
import { casualties, ESTIMATE_NOTE, kindName, roomUsed, standingTokens, uncountedNote } from "../format";
import type { BudgetUse, CostItem, HostCost, InspectedPlugin } from "../model";
import { html, type Markup } from "./html";

const GROUPS = [
  { label: "skills", kinds: ["skill", "command"] },
  { label: "agents", kinds: ["agent"] },
  { label: "tools", kinds: ["tool", "server"] },
  { label: "rules", kinds: ["rule", "output-style"] },
];

export function costSection(plugin: InspectedPlugin): Markup {
  const largest = Math.max(1, ...plugin.costs.map(({ standing }) => standing.characters));
  const uncounted = uncountedNote(plugin);
  return html`<section class="costs">
    <h2>What it costs</h2>
    <p class="lead">The text that it adds to the model's context, with no other plugin installed. Grey is the host's own skills. ${ESTIMATE_NOTE}
      ${uncounted}</p>
    <div class="cards">${plugin.costs.map((cost) => hostCard(cost, largest))}</div>
  </section>`;
}

function width(part: number, whole: number): string {
  return `width:${((100 * part) / whole).toFixed(2)}%`;
}

function hostCard(cost: HostCost, largest: number): Markup {
  const { host, standing, onDemand, budgets } = cost;
  const groups = GROUPS.map(({ label, kinds }) => {
    const items = standing.items.filter(({ kind }) => kinds.includes(kind));
    return { label, size: items.reduce((total, { characters }) => total + characters, 0) };
  }).filter(({ size }) => size > 0);
  return html`<article class="card">
    <h3>${titleOf(host)}</h3>
    <p class="big">${standingTokens(cost)} <span>tokens in every request</span></p>
    <div class="bar" role="img" aria-label="${figure(standing.characters)} characters">
      ${groups.map(({ label, size }) => html`<b class="${label}" style="${width(size, largest)}"></b>`)}
    </div>
    <p class="legend">${groups.map(({ label, size }) => html`<span><b class="${label}"></b>${label} ${figure(size)}</span>`)}
      <span>${groups.length === 0 && "0 "}characters</span></p>
    <div class="budgets">${budgets.map(budgetBar)}</div>
    ${
      standing.items.length > 0 &&
      html`<details><summary>The exact text <span>${figure(standing.characters)} characters</span></summary>
        <pre class="exact">${standing.items.map(({ text }) => text).join("\n")}</pre></details>`
    }
    ${
      onDemand.items.length > 0 &&
      html`<details><summary>On demand <span>${figure(onDemand.characters)} characters, ~${figure(onDemand.tokens)} tokens</span></summary>
        ${sizeTable(onDemand.items)}</details>`
    }
  </article>`;
}

/** The host's own skills, then these; past the limit the scale shrinks and a mark shows where it was. */
export function budgetBar(budget: BudgetUse): Markup {
  const { models, limit, builtIn, needed, unit } = budget;
  const scale = Math.max(limit, builtIn + needed);
  const within = Math.min(needed, limit - builtIn);
  const lost = casualties(budget);
  const summary = `${figure(needed)} of ${figure(limit - builtIn)} ${unit} free for plugins`;
  return html`<div class="budget">
    <p><span>Skill listing, ${models}</span> <strong class="${lost.length > 0 && "over"}">${roomUsed(budget)}</strong></p>
    <div class="bar thin" role="img" aria-label="${summary}">
      <b class="own" title="The host's own skills: ${figure(builtIn)} ${unit}" style="${width(builtIn, scale)}"></b>
      ${within > 0 && html`<b class="skills" style="${width(within, scale)}"></b>`}
      ${needed > within && html`<b class="excess" style="${width(needed - within, scale)}"></b>`}
    </div>
    <p class="note">${summary}</p>
    ${lost.map(({ what, ids }) => html`<details class="over"><summary>${what}</summary><pre>${ids.join("\n")}</pre></details>`)}
  </div>`;
}

function sizeTable(items: readonly CostItem[]): Markup {
  const rows = items
    .toSorted((a, b) => b.characters - a.characters)
    .map(
      ({ kind, id, characters, tokens }) =>
        html`<tr><td>${id} <i>${kindName(kind)}</i></td><td>${figure(characters)}</td><td>~${figure(tokens)}</td></tr>`,
    );
  return html`<table class="sizes"><tr><th>Part</th><th>Characters</th><th>Tokens</th></tr>${rows}</table>`;
}
