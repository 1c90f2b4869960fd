// GitHub's own descriptions of its API and its webhooks. The stand-in passes everything through
// these, so it cannot take a request, or give an answer, that GitHub does not describe.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv";

class Description {
  readonly document;
  readonly #ajv = new Ajv({ strict: false, validateFormats: false, validateSchema: false });
  readonly #validators = new Map();

  constructor(name: string) {
    const file = join(
      import.meta.dirname,
      "node_modules/@octokit",
      name,
      "generated/api.github.com.json",
    );
    // Ajv reads OpenAPI 3.0's `nullable` only beside a `type`.
    this.document = JSON.parse(readFileSync(file, "utf8"), (key, value) => {
      if (key === "$ref" && typeof value === "string") return `github${value}`;
      if (value?.nullable !== true || value.type) return value;
      const { nullable: _, ...schema } = value;
      return { anyOf: [schema, { type: "null" }] };
    });
    this.#ajv.addSchema({ components: { schemas: this.document.components.schemas } }, "github");
  }

  resolve(node) {
    if (!node?.$ref) return node;
    const path = node.$ref.split("/").slice(1);
    return this.resolve(path.reduce((parent, key) => parent[key], this.document));
  }

  check(schema, value, what: string): void {
    if (!this.#validators.has(schema)) this.#validators.set(schema, this.#ajv.compile(schema));
    const validate = this.#validators.get(schema);
    if (!validate(value)) throw new Error(`${what}: ${this.#ajv.errorsText(validate.errors)}`);
  }

  /** Adds each required field that `given` lacks, and throws on one that is not described. */
  complete(node, given, where: string) {
    const schema = this.resolve(node);
    if (given === null) return null;
    if (schema.allOf) return this.complete(this.#merged(schema.allOf), given, where);
    const choices = !schema.properties && (schema.oneOf ?? schema.anyOf);
    if (choices) return this.complete(choices[0], given, where);

    const types = [schema.type].flat();
    if (given === undefined && (schema.nullable || types.includes("null"))) {
      if (!schema.enum || schema.enum.includes(null)) return null;
    }
    if (types.includes("array")) {
      return (given ?? []).map((item) => this.complete(schema.items, item, `${where}[]`));
    }
    if (!schema.properties) {
      const blank = { string: "", integer: 0, number: 0, boolean: false, object: {} };
      return given ?? schema.enum?.[0] ?? blank[types[0]] ?? null;
    }
    const keys = new Set([...(schema.required ?? []), ...Object.keys(given ?? {})]);
    return Object.fromEntries(
      [...keys].map((key) => {
        const field = schema.properties[key] ?? (given?.[key] === undefined && {});
        if (!field) throw new Error(`GitHub describes no ${where}.${key}`);
        return [key, this.complete(field, given?.[key], `${where}.${key}`)];
      }),
    );
  }

  #merged(nodes) {
    const parts = nodes.map((node) => this.resolve(node));
    return {
      properties: Object.assign({}, ...parts.map(({ properties }) => properties)),
      required: parts.flatMap(({ required = [] }) => required),
    };
  }
}

const api = new Description("openapi");
const webhooks = new Description("openapi-webhooks");
const jsonSchemaOf = (part) => api.resolve(part)?.content?.["application/json"]?.schema;

/** Finds the operation that a request is for, and throws unless the request is valid for it. */
export function describedCall(method: string, url: URL, path: string, body: unknown) {
  const parts = path.split("/").map(decodeURIComponent);
  const template = Object.keys(api.document.paths)
    .filter((template) => {
      const expected = template.split("/");
      const fits = (part, index) => part.startsWith("{") || part === parts[index];
      return expected.length === parts.length && expected.every(fits);
    })
    .sort((a, b) => a.split("{").length - b.split("{").length)[0];
  const operation = api.document.paths[template]?.[method.toLowerCase()];
  if (!operation) throw new Error(`GitHub describes no ${method} ${path}`);

  const id: string = operation.operationId;
  const known = (operation.parameters ?? []).map((parameter) => api.resolve(parameter).name);
  for (const name of url.searchParams.keys()) {
    if (!known.includes(name)) throw new Error(`${id} takes no ${name}`);
  }
  const bodySchema = jsonSchemaOf(operation.requestBody);
  if (bodySchema && body !== undefined) {
    api.check(bodySchema, body, id);
    api.complete(bodySchema, body, id);
  }

  const named = template.split("/").map((part, index) => [part.slice(1, -1), parts[index]]);
  return {
    id,
    params: Object.fromEntries(named),
    takesInstallationTokens: operation["x-github"].enabledForGitHubApps,
    answer(status: number, given: unknown) {
      if (!operation.responses[status]) throw new Error(`${id} never answers ${status}`);
      const schema = jsonSchemaOf(operation.responses[status]);
      if (!schema) return undefined;
      const whole = api.complete(schema, given, id);
      api.check(schema, whole, `The answer to ${id}`);
      return whole;
    },
  };
}

/** A whole payload for an App's webhook, from the fields that matter to a test. */
export function describedPayload(event: string, given: { action?: string }) {
  const name = [event, given.action].filter(Boolean).join("-").replaceAll("_", "-");
  const { requestBody, "x-github": about } = webhooks.document.webhooks[name].post;
  if (!about["supported-webhook-types"].includes("app")) throw new Error(`No App gets ${name}`);
  const { schema } = requestBody.content["application/json"];
  const whole = webhooks.complete(schema, given, name);
  webhooks.check(schema, whole, name);
  return whole;
}

export function checkManifest({ default_permissions, default_events }): void {
  const { properties } = webhooks.document.components.schemas.installation;
  const permissions = webhooks.resolve(properties.permissions);
  const described = Object.values(webhooks.document.webhooks).map(
    ({ post }) => post["x-github"].subcategory,
  );
  // The list of permissions has yet to gain this one, which the event's own description asks for.
  const { merge_queues: _, ...listed } = default_permissions;
  webhooks.check(
    permissions,
    webhooks.complete(permissions, listed, "permissions"),
    "The manifest",
  );
  for (const event of default_events) {
    if (!described.includes(event)) throw new Error(`GitHub describes no event ${event}`);
  }
}
