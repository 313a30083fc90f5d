// Runs `handrail demo` in a terminal, and draws its first screen as docs/demo.svg.
import { writeFileSync } from 'node:fs';
import { stripVTControlCharacters } from 'node:util';
import { Machine } from '../test/support/machine.js';
import { provideTools } from '../test/support/tools.js';

const COLUMNS = 110;
const [WIDTH, HEIGHT, MARGIN] = [8.4, 20, 16];
const STYLES = { 1: 'font-weight="bold"', 31: 'fill="#ff7b72"', 32: 'fill="#7ee787"', 33: 'fill="#e3b341"' };

await provideTools();
const machine = new Machine();
const { raw } = await machine.terminal(['demo'], { columns: COLUMNS }).exited.finally(() => machine.dispose());

// The live line is drawn over, and the worktree's path is this machine's.
const lines = raw.split('\r\n').map((line) => line.split('\x1b[G').at(-1));
const plain = lines.map(stripVTControlCharacters);
const end = plain.indexOf('Changes') - 1;
const isKept = (_, index) => !/^(?:slug-digits {2}|Worktree)/.test(plain[index]);
const shown = ['$ handrail demo', ...lines.slice(0, end).filter(isKept)];

function drawn(line, row) {
  const spans = line.split('\x1b').map((part, index) => {
    const text = stripVTControlCharacters(index ? `\x1b${part}` : part).replace(
      /[&<]/g,
      (it) => `&#${it.charCodeAt(0)};`,
    );
    const style = index && STYLES[/^\[(\d+)m/.exec(part)?.[1]];
    return style ? `<tspan ${style}>${text}</tspan>` : text;
  });
  return `<text x="${MARGIN}" y="${MARGIN + (row + 0.75) * HEIGHT}" xml:space="preserve">${spans.join('')}</text>`;
}

const size = `${Math.ceil(COLUMNS * WIDTH) + 2 * MARGIN} ${shown.length * HEIGHT + 2 * MARGIN}`;
writeFileSync(
  'docs/demo.svg',
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${size}" font-family="Menlo, Consolas, 'DejaVu Sans Mono', monospace" font-size="14" fill="#e6edf3">
<title>A run of handrail demo</title>
<rect width="100%" height="100%" rx="8" fill="#161b22"/>
${shown.map(drawn).join('\n')}
</svg>
`,
);
