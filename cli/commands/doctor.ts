import { EXIT } from '../../model/errors.ts';
import { inert, oneLine } from '../../model/text.ts';
import { doctorRows, type Row } from '../doctor-rows.ts';
import { paint, type Result, table } from '../output.ts';

export default async function doctor({ checks }: { checks?: boolean }): Promise<Result> {
  const rows = await doctorRows(checks);
  const mark = ({ ok, needed }: Row) => (ok ? paint('green', 'ok') : needed ? paint('red', 'FIX') : paint('dim', '--'));
  const isOnGitHub = rows.some(({ name }) => name === 'github');
  const lines = rows.flatMap((each) => [
    [mark(each), each.name, oneLine(each.detail, 400)],
    ...(each.fix
      ? inert(each.fix)
          .split('\n')
          .map((line) => ['', '', line])
      : []),
    ...(isOnGitHub ? cloudLines(each) : []).map((line) => ['', '', line]),
  ]);
  const failed = rows.find(({ ok, needed, exit }) => needed && !ok && exit !== EXIT.done);
  return {
    json: rows.map(({ exit: _, ...shown }) => shown),
    text: table(lines),
    exit: failed && (failed.exit ?? EXIT.blocked),
  };
}

/** Clouds take their work from GitHub, so their steps would be noise in a repository that is not published there. */
function cloudLines({ cloud, ok }: Row): string[] {
  if (!cloud) return [];
  if (cloud.connected) return [`its cloud is connected${ok ? '' : ', and needs no program here'}`];
  return ['its cloud needs:', ...cloud.steps.map((step) => `  ${step}`)];
}
