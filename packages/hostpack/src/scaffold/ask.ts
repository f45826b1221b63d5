import * as prompts from "@clack/prompts";
import { BUILT_IN_HOSTS, DEFAULT_HOSTS } from "@hostpack/compiler";
import type { HostName } from "@hostpack/core";
import { type Answers, defaultAuthor, defaultName, lineFault, nameFault } from "./answers";
import { folderFault } from "./create";
import { TEMPLATE_NAMES, TEMPLATES } from "./templates";

type Asked = Omit<Answers, "packageManager"> & { install: boolean };

class Cancelled extends Error {}

async function answered<T>(question: Promise<T | symbol>): Promise<T> {
  const answer = await question;
  if (prompts.isCancel(answer)) throw new Cancelled();
  return answer as T;
}

async function askText(
  message: string,
  fallback: string,
  fault: (text: string) => string | undefined,
): Promise<string> {
  const validate = (text: string | undefined): string | undefined => fault(text?.trim() || fallback);
  const text = await answered<string>(
    prompts.text({ message, placeholder: fallback, defaultValue: fallback, validate }),
  );
  return text.trim() || fallback;
}

function askHosts(): Promise<HostName[]> {
  const options = BUILT_IN_HOSTS.all.map(({ name, title }) => ({ value: name, label: title }));
  const message = "Hosts to build for (Space picks one)";
  return answered<HostName[]>(
    prompts.multiselect<HostName>({ message, options, initialValues: [...DEFAULT_HOSTS.names] }),
  );
}

async function askAll(given: Partial<Asked>): Promise<Asked> {
  const dir = given.dir ?? (await askText("Folder", folderFault(".") ? "my-plugin" : ".", folderFault));
  const options = TEMPLATE_NAMES.map((value) => ({ value, label: `${value.padEnd(13)}${TEMPLATES[value].hint}` }));
  const template =
    given.template ?? (await answered<Asked["template"]>(prompts.select({ message: "Template", options })));
  const hosts = given.hosts ?? (await askHosts());
  const name = given.name ?? (await askText("Name", defaultName(dir), nameFault));
  const description = given.description ?? (await askText("Description", TEMPLATES[template].description, lineFault));
  const author = given.author ?? (await askText("Author", defaultAuthor(name), lineFault));
  const install = given.install ?? (await answered<boolean>(prompts.confirm({ message: "Install the dependencies?" })));
  return { dir, template, hosts, name, description, author, install };
}

/** Asks in the terminal for what the flags left open. Gives nothing if the user cancels. */
export async function ask(given: Partial<Asked>): Promise<Asked | undefined> {
  prompts.intro("A new hostpack project");
  try {
    const answers = await askAll(given);
    prompts.outro("Writing the files");
    return answers;
  } catch (thrown) {
    if (!(thrown instanceof Cancelled)) throw thrown;
    prompts.cancel("Cancelled. Nothing was written.");
    return undefined;
  }
}
