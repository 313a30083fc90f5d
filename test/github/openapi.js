// Holds the stand-in's REST side to GitHub's published description.
import { readFileSync } from 'node:fs';
import Ajv from 'ajv';
import addFormats from 'ajv-formats';
import { inLargePackages } from '../support/large-packages.js';

const file = inLargePackages('@octokit/openapi/generated/api.github.com.json');
const description = JSON.parse(readFileSync(file, 'utf8'));

/** Any operation can answer so, though few say it. */
const UNIVERSAL = [401, 403, 404, 422, 429];
const SAMPLES = {
  uri: 'https://example.invalid/',
  'uri-template': 'https://example.invalid/',
  'date-time': '2020-01-01T00:00:00Z',
  email: 'nobody@example.invalid',
};

const validators = new WeakMap();
const ajv = (options) => addFormats(new Ajv({ strict: false, logger: false, ...options }));
const [forBodies, forParameters] = [ajv(), ajv({ coerceTypes: true })];

const resolved = (node) =>
  node?.$ref
    ? resolved(
        node.$ref
          .slice(2)
          .split('/')
          .reduce((at, key) => at[key], description),
      )
    : node;

/** The operations with these ids, each with a pattern for its path. */
export function operationsNamed(ids) {
  return Object.entries(description.paths).flatMap(([path, methods]) =>
    Object.entries(methods)
      .filter(([, { operationId }]) => ids.includes(operationId))
      .map(([method, operation]) => {
        const parameters = (operation.parameters ?? []).map(resolved);
        const part = (_, name) =>
          `(?<${name}>${parameters.find((each) => each.name === name)?.['x-multi-segment'] ? '.+' : '[^/]+'})`;
        const parameterSchema = {
          type: 'object',
          additionalProperties: false,
          required: parameters.filter((each) => each.required).map(({ name }) => name),
          properties: Object.fromEntries(parameters.map(({ name, schema }) => [name, schema])),
        };
        const pattern = new RegExp(`^${path.replace(/\{(\w+)\}/g, part)}$`);
        return { ...operation, method: method.toUpperCase(), pattern, parameterSchema };
      }),
  );
}

/** Throws unless the request fits. Numbers among the parameters become numbers. */
export function checkRequest({ parameterSchema, requestBody }, parameters, body) {
  check(forParameters, parameterSchema, parameters);
  const schema = resolved(requestBody)?.content['application/json'].schema;
  if (body === undefined && !requestBody?.required) return;
  check(forBodies, schema ?? { not: {} }, body);
  completed(schema, body);
}

/** The reply with every required field that it left out filled in. Throws unless it fits. */
export function checkedReply({ responses, operationId }, status, body) {
  if (!responses[status] && !UNIVERSAL.includes(status)) throw new Error(`${operationId} never answers ${status}`);
  const schema = resolved(responses[status])?.content?.['application/json']?.schema;
  if (!schema) return body;
  const whole = completed(schema, body);
  check(forBodies, schema, whole);
  return whole;
}

function check(engine, schema, value) {
  if (!validators.has(schema)) validators.set(schema, engine.compile(asJsonSchema(schema)));
  const validate = validators.get(schema);
  if (!validate(value)) throw new Error(engine.errorsText(validate.errors));
}

function asJsonSchema(node) {
  if (Array.isArray(node)) return node.map(asJsonSchema);
  if (!node || typeof node !== 'object') return node;
  const { nullable, properties, example: _, discriminator: __, ...rest } = resolved(node);
  const each = (object) => Object.fromEntries(Object.entries(object).map(([key, part]) => [key, asJsonSchema(part)]));
  const schema = { ...each(rest), ...(properties && { properties: each(properties) }) };
  return nullable ? { anyOf: [{ type: 'null' }, schema] } : schema;
}

/** The description allows unknown fields. Here one is an error, since it would be a field that GitHub does not have. */
function completed(node, value) {
  const schema = resolved(node);
  if (value === null || (value === undefined && schema.nullable)) return null;
  if (schema.oneOf ?? schema.anyOf) {
    return value ?? completed((schema.oneOf ?? schema.anyOf)[0], value);
  }
  if (schema.allOf) {
    const parts = schema.allOf.map(resolved);
    const properties = Object.assign({}, ...parts.map((part) => part.properties));
    return completed({ properties, required: parts.flatMap((part) => part.required ?? []) }, value);
  }
  if (schema.type === 'array') return (value ?? []).map((item) => completed(schema.items, item));
  if (!schema.properties) {
    const plain = { string: SAMPLES[schema.format] ?? 'x'.repeat(schema.minLength ?? 1), boolean: false, object: {} };
    return value ?? schema.enum?.[0] ?? plain[schema.type] ?? schema.minimum ?? 0;
  }
  const given = Object.entries(value ?? {}).flatMap(([name, part]) => (part === undefined ? [] : name));
  const unknown = given.find((name) => !schema.properties[name]);
  if (unknown) throw new Error(`${schema.title ?? 'The object'} has no field "${unknown}"`);
  const names = new Set([...(schema.required ?? []), ...given]);
  return Object.fromEntries([...names].map((name) => [name, completed(schema.properties[name], value?.[name])]));
}
