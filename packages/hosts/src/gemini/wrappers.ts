// What Gemini CLI 0.72.0 puts around the text of a prompt and of a tool's result.

const UNTRUSTED = /^<untrusted_context>\n(.*)\n<\/untrusted_context>$/s;

export const isUntrusted = (text: string): boolean => UNTRUSTED.test(text);
export const unwrapped = (text: string): string => text.replace(UNTRUSTED, "$1");
export const asUntrusted = (text: string): string => `<untrusted_context>\n${text}\n</untrusted_context>`;

/** Without a terminal, the context from the session's start goes in front of the prompt. */
export const asTyped = (prompt: string): string => prompt.replace(/^<hook_context>[^<]*<\/hook_context>\n\n/, "");
