import type { PlannedPlugin } from "@hostpack/compiler";
import { HOSTS } from "@hostpack/hosts";
import { pluginContext } from "@hostpack/hosts/listings";
import { readPlugin } from "@hostpack/hosts/readers";

/** The characters that the plugin keeps in every request of each host, read from that host's own box. */
export function standingContext({ plugin, boxes }: PlannedPlugin): Record<string, number> {
  const figures = Object.values(HOSTS).flatMap((host) => {
    const box = boxes.find(({ name }) => name === host.box);
    const files = box && { name: plugin.name, files: box.files };
    const found = files && readPlugin(files, host.name);
    return files && found ? [[host.name, pluginContext(found, files).characters]] : [];
  });
  return Object.fromEntries(figures);
}
