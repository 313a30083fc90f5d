import { HandrailError } from '../errors.ts';
import { redact } from '../secrets.ts';
import { oneLine } from '../text.ts';

const PUBLIC_API = 'https://api.github.com';

/** Where a repository is on GitHub. */
export interface Address {
  api: string;
  owner: string;
  repo: string;
}

/** How to reach a repository on GitHub, as the person's command found it. */
export interface Access extends Address {
  token: string;
  /** The git remote that leads there. */
  remote: string;
}

/** Reads a git remote's address. The token goes to `api`, so a host that is not GitHub's own must be named by the user. */
export function addressOf(url: string, apiUrl: string | undefined): Address {
  const { host, path } = partsOf(url);
  const [owner, repo] = path
    .replace(/(?:\.git)?\/*$/, '')
    .split('/')
    .slice(-2);
  const shown = oneLine(redact(url.replace(/\/\/[^/]*@/, '//')));
  const api = apiUrl?.trim().replace(/\/+$/, '') || (isPublicHost(host) ? PUBLIC_API : undefined);
  if (!api || !owner || !repo || !/^[\w.-]+$/.test(owner + repo)) {
    throw new HandrailError(
      'input',
      `The remote ${shown} is not a repository on github.com.`,
      `For GitHub Enterprise, run: export GITHUB_API_URL=https://${host || 'HOST'}/api/v3\nTo do without GitHub, set publish = "local".`,
    );
  }
  if (!/^https?:/.test(api) || !URL.canParse(api)) {
    throw new HandrailError(
      'input',
      `GITHUB_API_URL is "${oneLine(api)}", which is not an address.`,
      'Unset it, or run: export GITHUB_API_URL=https://HOST/api/v3',
    );
  }
  return { api, owner, repo };
}

/** Whether a remote is on the GitHub that `api` serves. GitHub Actions sets that variable in every job. */
export function isServedBy(url: string, api: string): boolean {
  const { host } = partsOf(url);
  return api === PUBLIC_API ? isPublicHost(host) : host === new URL(webOrigin(api)).hostname;
}

/** The origin of the pages and of git, for an API at api.HOST or at HOST/api/v3. */
export function webOrigin(api: string): string {
  const { origin, pathname } = new URL(api);
  return pathname === '/' ? origin.replace('://api.', '://') : origin;
}

/** Names a repository the same in every clone. */
export const nameOnGitHub = ({ api, owner, repo }: Address) => `${api}/${owner}/${repo}`.toLowerCase();

/** Includes the aliases that people with two accounts give it in their SSH config. */
function isPublicHost(host: string): boolean {
  return /^(?:(?:www|ssh)\.)?github\.com$|^[^.]*github(?:\.com)?[^.]*$/.test(host);
}

function partsOf(url: string): { host: string; path: string } {
  const full = url.trim().replace(/^([^/:]+):(?!\/\/)\/?/, 'ssh://$1/');
  if (!URL.canParse(full)) return { host: '', path: full };
  const { hostname, pathname } = new URL(full);
  return { host: hostname.toLowerCase(), path: pathname };
}
