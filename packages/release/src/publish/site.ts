import fs from "node:fs";
import path from "node:path";
import type { BuildPlan } from "@hostpack/compiler";
import { Readers } from "@hostpack/compiler/open";
import type { Marketplace } from "@hostpack/core";
import { type CheckoutState, readCheckout } from "../git/checkout";
import { addressOf } from "../git/remote";
import type { Repository } from "../git/repository";
import { Published } from "../marketplace";
import { type Catalogues, publishedName, readCatalogues } from "./catalogues";

/** One checkout, as it stands when the release begins. */
export interface Checkout extends CheckoutState {
  published: Published;
}

/** Where a release comes from, and where it goes. */
export interface Site {
  plan: BuildPlan;
  readers: Readers;
  source: Checkout;
  target: Checkout & { catalogues: Catalogues; tags: ReadonlyMap<string, string> };
  /** True when the target is the source's repository, or another clone of it. */
  isOwn: boolean;
  /** The header for a catalogue that does not exist yet. */
  marketplace: Marketplace;
}

async function readPublished(repository: Repository): Promise<Checkout> {
  const [state, published] = await Promise.all([readCheckout(repository), Published.read(repository)]);
  return { ...state, published };
}

async function isSameRepository(source: Checkout, target: Checkout): Promise<boolean> {
  if (source.repository.commonDir === target.repository.commonDir) return true;
  const [from, to] = [source, target].map(({ remote }) => addressOf(remote?.url) ?? remote?.url);
  const isCloneOfSource = to && fs.existsSync(to) && fs.realpathSync.native(to) === source.repository.root;
  return !!isCloneOfSource || (!!from && from === to);
}

/** Hosts keep one marketplace of each name, so a separate one is named after its repository. */
function nameForNew({ remote, repository }: Checkout, own: string): string {
  const base = path.posix.basename(addressOf(remote?.url) ?? "") || path.basename(repository.root);
  const name = (base.toLowerCase().match(/[a-z\d]+/g) ?? [own]).join("-");
  return name === own ? `${own}-next` : name;
}

export async function readSite(plan: BuildPlan, from: Repository, to: Repository): Promise<Site> {
  const source = await readPublished(from);
  const target = to.root === from.root ? source : await readPublished(to);
  const readers = await Readers.load(plan.hosts);
  const [catalogues, tags] = await Promise.all([readCatalogues(target.published, readers), to.tags()]);
  const isOwn = await isSameRepository(source, target);
  const name =
    publishedName(readers, catalogues) ?? (isOwn ? plan.marketplace.name : nameForNew(target, plan.marketplace.name));
  const description =
    isOwn || plan.isMarketplace ? plan.marketplace.description : `Plugins by ${plan.marketplace.owner.name}.`;
  const marketplace = { ...plan.marketplace, name, description };
  return { plan, readers, source, target: { ...target, catalogues, tags }, isOwn, marketplace };
}
