import {
  type JsonObject,
  NATIVE,
  type Plugin,
  type Resource,
  type Support,
  URI_VARIABLE,
  unsupported,
} from "@hostpack/core";
import type { Packing } from "./packing";

export function isTemplate({ uri }: Resource): boolean {
  return URI_VARIABLE.test(uri);
}

/** Makes the `resource` emitter for a host that starts the plugin's server. `supportOf` says how the host shows each. */
export function serveResources(
  supportOf: (resource: Resource) => Support = () => NATIVE,
): (resources: readonly Resource[], packing: Packing) => void {
  return (resources, packing) => {
    const taken = new Map<string, Resource>();
    for (const resource of resources) {
      const shape = resource.uri.replace(/\w+\}/g, "}");
      const twin = taken.get(shape);
      taken.set(shape, resource);
      if (twin) {
        const message = `The resources ${twin.name} and ${resource.name} both answer to ${resource.uri}.`;
        packing.error("name-duplicate", resource.file, message, "Give one of them another uri.");
      }
      const { ignoresResources } = packing.host;
      packing.report(resource, ignoresResources ? unsupported(ignoresResources) : supportOf(resource));
    }
  };
}

/** The server's answers to `resources/list` and `resources/templates/list`; nothing for a plugin that has none. */
export function resourceListing({ resources }: Plugin): { resources?: JsonObject[]; resourceTemplates?: JsonObject[] } {
  if (!resources.length) return {};
  const listed = (resource: Resource): JsonObject => {
    const { name, title, description, mimeType, uri } = resource;
    return { name, title, description, mimeType, [isTemplate(resource) ? "uriTemplate" : "uri"]: uri };
  };
  return {
    resources: resources.filter((each) => !isTemplate(each)).map(listed),
    resourceTemplates: resources.filter(isTemplate).map(listed),
  };
}
