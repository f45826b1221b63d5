// The process that `pluginHosts` starts.
import { loadWorkspace } from "@hostpack/compiler";

const [dir = ".", name] = process.argv.slice(2);
try {
  const { plugins } = await loadWorkspace(dir);
  const chosen = plugins.filter(({ plugin }) => !name || plugin.name === name);
  // An empty list would make a loop of tests pass without testing anything.
  if (!chosen.length) throw new Error(`There is no plugin ${name ? `"${name}" ` : ""}in ${dir}.`);
  const hosts = chosen.flatMap(({ plugin, hosts }) => {
    // A loop of tests fires hooks too, which a box with only a server lacks.
    const whole = plugin.boxes.filter((box) => !hosts.box(box).serverOnly);
    return hosts.installing(whole.length ? whole : plugin.boxes).map((host) => host.name);
  });
  console.log(JSON.stringify([...new Set(hosts)]));
} catch (thrown) {
  console.error((thrown as Error).message);
  process.exitCode = 1;
}
