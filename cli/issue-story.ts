import { gitHub } from '../activities/github/client.ts';
import { readOpenIssue } from '../activities/github/issues.ts';
import { readLedger } from '../activities/ledger/read.ts';
import { type Frozen, freeze } from '../activities/project/freeze.ts';
import type { Project } from '../activities/project/project.ts';
import { issueNeedsGitHub } from '../activities/project/stories.ts';
import { HandrailError } from '../model/errors.ts';
import { parseIssue } from '../model/github/issue.ts';
import { latest } from '../model/ledger.ts';
import type { Repository, RunEntry } from '../model/record.ts';
import { askAboutCriteria, type DraftOptions, withDraft } from './draft.ts';
import { say } from './output.ts';

interface Options extends DraftOptions {
  /** A text that a person made Ready, and that is not built yet, holds against later edits. */
  keepsReadyText?: boolean;
}

/** Makes a Ready story of an issue. If it has no criteria, an agent drafts them. */
export async function freezeIssue(
  repository: Repository,
  project: Project,
  id: string,
  options: Options,
): Promise<Frozen & { runs: RunEntry[] }> {
  if (!project.github) throw issueNeedsGitHub(id);
  const [issue, ledger] = await Promise.all([
    readOpenIssue(gitHub(project.github), Number(id)),
    readLedger(repository, [id]),
  ]);
  const withLink = (error: unknown): never => {
    if (error instanceof HandrailError)
      throw new HandrailError(error.kind, error.message, `Edit the issue at ${issue.url}\n${error.next}`);
    throw error;
  };
  const file = await parseIssue(issue).catch(withLink);
  const { story } = file;
  const entries = ledger.stories.get(id);
  const ready = latest(entries, 'ready');
  const isSame = ready?.story.issueDigest === story.issueDigest;
  if (ready && options.keepsReadyText && !isSame && latest(entries, 'hand-off')?.digest !== ready.digest) {
    say(
      `#${id} has changed since it was made Ready, and the frozen text holds. To use the edit, run: handrail story ready ${id}`,
    );
    return { story: ready.story, changed: false, warnings: [], runs: [] };
  }

  const freezeWith = async (criteria: string[], runs: RunEntry[]) => {
    const located = file.criteria.length > 0 ? file.criteria : criteria.map((text) => ({ text, line: 1 }));
    const [frozen] = await freeze(repository, [{ ...file, story: { ...story, criteria }, criteria: located }]).catch(
      withLink,
    );
    return { ...(frozen as Frozen), runs };
  };
  if (story.criteria.length > 0) return freezeWith(story.criteria, []);
  if (ready && isSame) return freezeWith(ready.story.criteria, []);

  const addToIssue = `Add a list under "## Acceptance criteria" to #${id}, then run: handrail build ${id}`;
  const subject = { name: `#${id}`, goal: `${story.title}\n\n${story.body}`, whenVague: addToIssue };
  return withDraft(repository, subject, { ...options, project }, async (draft) => {
    const { criteria, runs } = await draft();
    await askAboutCriteria(`criteria for #${id}`, criteria, options, {
      problem: 'Nothing was frozen.',
      next: addToIssue,
    });
    return freezeWith(criteria, runs);
  });
}
