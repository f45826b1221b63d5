import type { PlannedPlugin } from "@hostpack/compiler";
import { Readers } from "@hostpack/compiler/open";
import { pluginContext } from "@hostpack/host-kit/read";

/** The characters that the plugin keeps in every request of each host, read from that host's own box. */
export async function standingContext({ plugin, hosts, boxes }: PlannedPlugin): Promise<Record<string, number>> {
  const figures = (await Readers.load(hosts)).all.flatMap((host) => {
    const box = boxes.find(({ name }) => name === host.box);
    const files = box && { name: plugin.name, files: box.files };
    const found = files && host.reader.read(files);
    return files && found ? [[host.name, pluginContext(host, found, files).characters]] : [];
  });
  return Object.fromEntries(figures);
}
