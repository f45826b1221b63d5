// The build gives these imports the file's text.

declare module "*.md" {
  const text: string;
  export default text;
}

declare module "*.txt" {
  const text: string;
  export default text;
}

declare module "*?raw" {
  const text: string;
  export default text;
}
