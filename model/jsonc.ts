import { type ParseError, type ParseOptions, parse, printParseErrorCode } from 'jsonc-parser';
import { lineAt } from './text.ts';

/** JSON as people edit it, with comments and trailing commas. A `problem` has the file and the line. */
export function parseJsonc(
  text: string,
  file: string,
  options?: ParseOptions,
): { value: unknown } | { problem: string } {
  const problem = (offset: number, cause: string) => ({
    problem: `${file}:${lineAt(text, offset)}: this is not valid JSON (${cause})`,
  });
  const errors: ParseError[] = [];
  try {
    const value: unknown = parse(text, errors, { allowTrailingComma: true, ...options });
    const [error] = errors;
    if (!error) return { value };
    const isCurly = /[“”„‘’']/.test(text.charAt(error.offset));
    return problem(error.offset, isCurly ? 'it needs "straight double quotes"' : printParseErrorCode(error.error));
  } catch (error) {
    if (error instanceof RangeError) return problem(0, 'it is nested too deeply');
    throw error;
  }
}
