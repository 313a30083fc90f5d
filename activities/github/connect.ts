import { HandrailError } from '../../model/errors.ts';
import type { Access } from '../../model/github/address.ts';
import { CODE_OWNERS_FILES, type OwnerRule, parseCodeOwners } from '../../model/github/code-owners.ts';
import { baseRefOf, type Repository } from '../../model/record.ts';
import type { GitHubTerms } from '../../model/terms.ts';
import { plainLines } from '../../model/text.ts';
import { type GitPlace, objectNamed, tryGit } from '../git/git.ts';
import { fetchBranches, remoteOf } from '../git/remote.ts';
import { requireAccess } from './access.ts';
import { checksOn } from './checks.ts';
import { gitHub } from './client.ts';
import { unless } from './errors.ts';
import { answerOf } from './graphql.ts';
import { readRules } from './rules.ts';

/** GitHub ignores a larger one. */
const MAX_CODE_OWNERS_BYTES = 3 * 1024 * 1024;

const QUERY = `query Connect($owner: String!, $repo: String!) {
  viewer { login }
  repository(owner: $owner, name: $repo) {
    name owner { login } viewerPermission isArchived defaultBranchRef { name }
  }
}`;

interface Answer {
  viewer: { login: string };
  repository: {
    name: string;
    owner: { login: string };
    /** `null` for an app's token. */
    viewerPermission: string | null;
    isArchived: boolean;
    defaultBranchRef: { name: string } | null;
  };
}

/** Sees that stories can be published there, fetches the base, and reads what it asks of a pull request. */
export async function connect(
  repository: Repository,
  remote: string,
  configuredBase: string | undefined,
): Promise<{ base: string; baseCommit: string; github: GitHubTerms }> {
  const given = await requireAccess(repository, remote);
  const { viewer, repository: found } = await describe(given);
  // The remote may still have the name from before a rename or a transfer.
  const access = { ...given, owner: found.owner.login, repo: found.name };
  const base = configuredBase ?? found.defaultBranchRef?.name ?? 'main';
  const place = { gitDir: repository.gitDir };
  await fetchBranches(remoteOf(repository, remote, access), [base]);
  const baseCommit = await objectNamed(place, baseRefOf({ base, github: access }));
  if (!baseCommit) {
    const next = base.startsWith(`${remote}/`)
      ? `Set base = "${base.slice(remote.length + 1)}" in the config: it is always read from ${remote}.`
      : `Run: git push ${remote} ${base}, or correct base in the config.`;
    throw new HandrailError('input', `${access.owner}/${access.repo} has no branch ${base}.`, next);
  }
  const [rules, owners] = await Promise.all([
    readRules(gitHub(access), base),
    codeOwners(place, baseCommit),
    requireChecksReadable(access, baseCommit),
  ]);
  const requiredChecks = [...new Set(rules.checks.map(({ name }) => name))];
  const github = { ...access, login: viewer.login, requiredChecks, owners };
  return { base, baseCommit, github };
}

async function describe(access: Access): Promise<Answer> {
  const { read, repository } = gitHub(access);
  const name = `${access.owner}/${access.repo}`;
  const answer = await answerOf(read.graphql<Answer>(QUERY, repository)).catch(unless(404));
  if (!answer) {
    const next = `Check the remote ${access.remote}, and that the token has the scope repo.${process.env.GITHUB_API_URL ? ' GITHUB_API_URL is usually https://HOST/api/v3.' : ''}`;
    throw new HandrailError('blocked', `GitHub has no repository ${name} that this token can see.`, next);
  }
  const { viewerPermission, isArchived } = answer.repository;
  if (isArchived || viewerPermission === 'READ' || viewerPermission === 'TRIAGE') {
    throw new HandrailError(
      'blocked',
      isArchived ? `${name} is archived.` : `${answer.viewer.login} cannot push to ${name}.`,
      'Use a repository that you can push to, or set publish = "local".',
    );
  }
  return answer;
}

/** Found out here, before a builder is paid. */
async function requireChecksReadable(access: Access, commit: string): Promise<void> {
  if (await checksOn(gitHub(access), commit).catch(unless(403))) return;
  throw new HandrailError(
    'blocked',
    `The token cannot read the checks of ${access.owner}/${access.repo}. No fine-grained token can, in a private repository.`,
    'Use a classic token with the scope repo, or unset it and run: gh auth login',
  );
}

async function codeOwners(place: GitPlace, commit: string): Promise<OwnerRule[]> {
  for (const path of CODE_OWNERS_FILES) {
    const file = await tryGit(place, ['cat-file', 'blob', `${commit}:${path}`], { maxBytes: MAX_CODE_OWNERS_BYTES });
    if (file.cutShort) break;
    if (file.exitCode === 0) return parseCodeOwners(plainLines(file.stdout.toString()));
  }
  return [];
}
