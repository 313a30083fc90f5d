import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import type { Config } from '../../model/config.ts';
import { decisionFolders, isDecision, type RecordedDecision } from '../../model/gated/decisions.ts';
import { listed, oneLine } from '../../model/text.ts';
import { entries, type GitPlace, git } from '../git/git.ts';
import { readObjects } from '../git/objects.ts';

const MAX_BYTES = 256 * 1024;
const MOST_DECISIONS = 2000;

/** The decisions that a commit holds. With a `problem`, some could not be read, and the list is not whole. */
export async function readDecisions(
  place: GitPlace,
  commit: string,
  config: Config,
): Promise<{ decisions: RecordedDecision[]; problem?: string }> {
  const folders = decisionFolders(config);
  const listing = await git(place, [
    '--literal-pathspecs',
    'ls-tree',
    '-r',
    '-l',
    '-z',
    '--full-tree',
    commit,
    '--',
    ...folders,
  ]);
  const files = entries(listing).map((entry) => {
    const [, mode = '', id = '', size = '', path = ''] = /^(\d+) \w+ (\w+) +(\S+)\t(.*)$/s.exec(entry) ?? [];
    return { mode, id, size: Number(size), path };
  });
  if (config.gated.decisions && files.length === 0)
    return { decisions: [], problem: `[gated] decisions names ${folders[0]}, which is not committed on the base.` };
  if (files.length > MOST_DECISIONS)
    return { decisions: [], problem: `There are over ${MOST_DECISIONS} files in ${listed(folders)}.` };

  const isPlain = ({ mode }: { mode: string }) => mode.startsWith('100');
  // A link or a submodule may stand for any number of them.
  const wanted = files.filter(
    (file) => isDecision(file.path) || !isPlain(file) || /\.(?:pdf|docx?|odt)$/i.test(file.path),
  );
  const fitting = wanted.filter((file) => isPlain(file) && isDecision(file.path) && file.size <= MAX_BYTES);
  const objects = await readObjects(
    place,
    fitting.map(({ id }) => id),
  );
  const decisions = fitting
    .map(({ path }, index) => ({
      path,
      text: legacyHookDecode(objects[index]?.bytes ?? Buffer.from('\0')).replaceAll('\r\n', '\n'),
    }))
    .filter(({ text }) => !/[\0\ufffd]|^version https:\/\/git-lfs/.test(text));
  const read = new Set(decisions.map(({ path }) => path));
  const unread = wanted.flatMap(({ path }) => (read.has(path) ? [] : oneLine(path)));
  const problem = `${listed(unread)}: a decision must be a plain file of UTF-8 text, of at most ${MAX_BYTES / 1024} KiB.`;
  return { decisions, problem: unread.length > 0 ? problem : undefined };
}
