import { editorSchema, type SchemaName, schemaText } from '../../model/editor-schemas.ts';
import type { Result } from '../output.ts';

export default async function schema(name: SchemaName): Promise<Result> {
  return { json: editorSchema(name), text: schemaText(name), isVerbatim: true };
}
