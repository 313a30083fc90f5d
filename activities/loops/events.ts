import { judgeCi } from '../../model/github/ci.ts';
import type { Applied, LoopEvent } from '../../model/loops/run.ts';
import type { GitHubTerms } from '../../model/terms.ts';
import { listed, oneLine, shortCommit } from '../../model/text.ts';
import { checksOn } from '../github/checks.ts';
import { gitHub } from '../github/client.ts';
import { openIssues } from '../github/intake.ts';
import { publishedReleases } from '../github/releases.ts';
import { readRules } from '../github/rules.ts';

const LOOK_BACK_MS = 30 * 24 * 3600_000;

/** A loop's events as GitHub shows them now, oldest first, whether or not they have fired. */
export async function eventsFor({ loop, terms, since: applied }: Applied): Promise<LoopEvent[]> {
  const github = gitHub(terms.github as GitHubTerms);
  // GitHub's times are in whole seconds.
  const since = Math.max(applied - (applied % 1000), Date.now() - LOOK_BACK_MS);
  if (loop.on === 'issues.opened') {
    const issues = await openIssues(github, loop.filter?.label, since);
    return issues
      .reverse()
      .map(({ issue }) => ({ key: `issue-${issue}`, summary: `Issue #${issue} was opened.`, issue }));
  }
  if (loop.on === 'release.published') {
    const releases = (await publishedReleases(github)).filter(({ at }) => Date.parse(at) >= since);
    return releases.reverse().map(({ id, name }) => ({
      key: `release-${id}`,
      summary: `The release ${JSON.stringify(oneLine(name, 80))} was published.`,
    }));
  }
  const { sha } = (await github.read.rest.repos.getBranch({ ...github.repository, branch: terms.base })).data.commit;
  const [checks, rules] = await Promise.all([checksOn(github, sha), readRules(github, terms.base)]);
  const { state, names } = judgeCi(checks, rules.checks);
  const quoted = listed(names.map((name) => JSON.stringify(oneLine(name, 80))));
  return state === 'failed'
    ? [{ key: `check-${sha}`, summary: `On ${terms.base}, at ${shortCommit(sha)}, these checks failed: ${quoted}.` }]
    : [];
}
