// Takes the place of the SDK's `_shims` in the bundle. They bring a JSON Schema validator, which the SDK needs only
// for elicitation, and Node's `process`, which it needs only for stdio.
export class DefaultJsonSchemaValidator {
  getValidator(): never {
    throw new Error("This server has no JSON Schema validator.");
  }
}
