// Text that may have been meant for a field or a file list. It stays text, since it may also be prose, but not silently.
import type { Block } from './markdown.ts';
import type { Story } from './story.ts';
import { oneLine } from './text.ts';

const FIELD = /^\s*(?:priority: *P?\d|(?:effort|complexity|epic): *[\w.-]+|depends[-_ ]?on:.*)$/i;
const FILE_LIST =
  /^[\s#*_]*(?:Files[*_]*:.*[./]\w.*|(?:(?:Affected|Allowed|Changed) [Ff]iles|Files(?: [a-zA-Z]+){1,2})[*_:]*|# Files)$/;

export function doubtsAbout(body: readonly Block[], { files }: Story, file: string): string[] {
  const lines = body
    .filter(({ type }) => type !== 'code')
    .flatMap((block) => block.text.split('\n').map((text, index) => ({ text, line: block.line + index })));
  const first = (form: RegExp, advice: string) => {
    const found = lines.find(({ text }) => form.test(text.slice(0, 200)));
    return found ? [`${file}:${found.line}: "${oneLine(found.text, 60)}" is read as plain text. ${advice}`] : [];
  };
  return [
    ...first(FIELD, 'To set it, put it at the very top, between two --- lines.'),
    ...(files ? [] : first(FILE_LIST, 'Any file may change, unless you list some under "## Files".')),
  ];
}
