import { findRemote, type Remote } from "./remote";
import type { Repository } from "./repository";

export interface CheckoutState {
  repository: Repository;
  config: ReadonlyMap<string, string>;
  /** Absent when HEAD is detached. */
  branch?: string;
  remote?: Remote;
}

export async function readCheckout(repository: Repository): Promise<CheckoutState> {
  const [config, ref] = await Promise.all([repository.config(), repository.ask(["symbolic-ref", "--quiet", "HEAD"])]);
  const branch = ref?.replace(/^refs\/heads\//, "");
  return { repository, config, branch, remote: findRemote(config, branch) };
}
