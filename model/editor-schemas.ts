import * as z from 'zod';
import { configShape } from './config.ts';
import { loopSchema } from './loops/loop.ts';
import { CONFIG_HELP, LOOP_HELP } from './settings-help.ts';

const FILES = {
  config: { title: "Handrail's config", shape: configShape, help: CONFIG_HELP },
  loop: { title: 'A Handrail loop', shape: loopSchema, help: LOOP_HELP },
};

export type SchemaName = keyof typeof FILES;

type Schema = z.core.JSONSchema.JSONSchema;

/** A file's JSON Schema, in the draft that editors of TOML read. */
export function editorSchema(name: SchemaName): Schema {
  const { title, shape, help } = FILES[name];
  const describe = ({ properties = {}, additionalProperties }: Schema, prefix: string): void => {
    if (typeof additionalProperties === 'object') describe(additionalProperties, `${prefix}*.`);
    for (const [key, setting] of Object.entries(properties as Record<string, Schema>)) {
      setting.description = help[prefix + key];
      describe(setting, `${prefix}${key}.`);
    }
  };
  const schema = z.toJSONSchema(shape, { io: 'input', target: 'draft-7' });
  describe(schema, '');
  return { title, ...schema };
}

export const schemaText = (name: SchemaName) => JSON.stringify(editorSchema(name), null, 2);
