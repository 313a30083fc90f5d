import { GitError, type GitPlace, tryGit } from './git.ts';

/** Reads many objects with one git process. One that is missing is `undefined`. */
export async function readObjects(place: GitPlace, names: readonly string[]) {
  const args = ['cat-file', '--batch'];
  const result = await tryGit(place, args, { input: names.map((name) => `${name}\n`).join('') });
  if (result.exitCode !== 0) throw new GitError(args, result);
  return [...objectsIn(result.stdout)];
}

function* objectsIn(batch: Buffer): Generator<{ id: string; bytes: Buffer } | undefined> {
  for (let offset = 0; offset < batch.length;) {
    const headerEnd = batch.indexOf('\n', offset);
    const [id = '', type, size] = batch.toString('utf8', offset, headerEnd).split(' ');
    offset = headerEnd + 1;
    if (type === 'missing') {
      yield undefined;
    } else {
      yield { id, bytes: batch.subarray(offset, offset + Number(size)) };
      offset += Number(size) + 1;
    }
  }
}
