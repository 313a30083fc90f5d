import { Help } from 'commander';

/** A command or a path is kept on one line, so that it can be copied. It runs to the end of its line, or of its cell. */
const TO_COPY = /(?<=^|: | {2})(?:(?:handrail|git|npm|sudo|cd|mv|chmod) |\/)(?:\S| (?! ))*/g;
const GLUE = '\uE000';

const NARROWEST = 30;

/** Breaks lines between words, where a terminal would break them anywhere. A table's last cell stays in its column. */
export function fitted(text: string, { isTTY, columns }: NodeJS.WriteStream): string {
  if (!isTTY || !columns) return text;
  const help = Object.assign(new Help(), { minWidthToWrap: NARROWEST });
  const fit = (line: string) => {
    if (help.displayWidth(line) <= columns) return line;
    const glued = line.replace(TO_COPY, (whole) => whole.replaceAll(' ', GLUE));
    const cells = glued.slice(0, glued.lastIndexOf('  ') + 2);
    const margin = /^ *(?:[>-] )?/.exec(glued)?.[0] ?? '';
    const isInColumn = /\S {2}/.test(cells) && help.displayWidth(cells) <= columns - NARROWEST;
    const head = isInColumn ? cells : margin;
    const isEvent = /^\S+: /.test(line);
    const hang = isInColumn ? ' '.repeat(help.displayWidth(head)) : isEvent ? '  ' : margin.replace('-', ' ');
    const wrapped = help.boxWrap(glued.slice(head.length), columns - hang.length);
    return (head + wrapped.replaceAll('\n', `\n${hang}`)).replaceAll(GLUE, ' ');
  };
  return text.split('\n').map(fit).join('\n');
}
