export const SAMPLES = 5;

export async function timed(work) {
  const start = performance.now();
  const value = await work();
  return { ms: performance.now() - start, value };
}

export function median(numbers) {
  return numbers.toSorted((a, b) => a - b)[Math.floor(numbers.length / 2)];
}

export function succeeded(result) {
  if (result.exitCode !== 0) throw new Error(`A command failed:\n${result.stderr ?? result.screen}`);
  return result;
}

/** Times two pieces of work alternately. The first pair fills the caches, and is given apart. */
export async function compared(work, yardstick, count = SAMPLES) {
  const pairs = [];
  for (let pair = 0; pair <= count; pair++) {
    const other = await timed(yardstick);
    const { ms } = await timed(work);
    pairs.push({ ms, ratio: ms / other.ms });
  }
  const of = (field) => median(pairs.slice(1).map((pair) => pair[field]));
  return { ms: of('ms'), ratio: of('ratio'), firstMs: pairs[0].ms };
}

export async function besideNode(machine, work, count) {
  const { ms, ratio } = await compared(work, () => machine.exec(process.execPath, ['-e', '0']), count);
  return `${Math.round(ms)} ms, ${ratio.toFixed(2)}× Node`;
}
