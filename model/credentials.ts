import { join } from 'node:path';
import type { Variables } from './environment.ts';

// Shell start-up files are here because people export tokens in them, and an agent's shell would read them in.
const IN_HOME =
  `.ssh .gnupg .git-credentials .git-credential-cache .netrc .aws .azure .kube .docker .oci .gsutil .boto .s3cfg
  .terraform.d .terraformrc .pulumi .vault-token .password-store .1password .pypirc .pgpass .my.cnf .gem/credentials
  .mozilla .local/share/keyrings .local/share/handrail .Xauthority
  .bashrc .bash_profile .bash_login .profile .zshrc .zshenv .zprofile .zlogin .bash_history .zsh_history`.split(/\s+/);

const ON_MACOS = [
  'Application Support/handrail',
  'Application Support/temporalio',
  'Application Support/Google/Chrome',
  'Application Support/Firefox',
  'Cookies',
];

const IN_CONFIG =
  `gh hub glab-cli git/credentials gcloud doctl op temporalio github-copilot rclone sops containers/auth.json
  fish google-chrome chromium`.split(/\s+/);

const NAMED_BY = `SSH_AUTH_SOCK GNUPGHOME GH_CONFIG_DIR AWS_SHARED_CREDENTIALS_FILE AWS_CONFIG_FILE AZURE_CONFIG_DIR
  CLOUDSDK_CONFIG GOOGLE_APPLICATION_CREDENTIALS KUBECONFIG DOCKER_CONFIG NETRC
  TEMPORAL_CONFIG_FILE TEMPORAL_TLS_CLIENT_KEY_PATH`.split(/\s+/);

/** Where this user's keys and credentials may be. */
export function credentialPaths(env: Variables): string[] {
  const home = env.HOME ?? '/';
  const configs = new Set([join(home, '.config'), env.XDG_CONFIG_HOME || join(home, '.config')]);
  return [
    ...IN_HOME.map((path) => join(home, path)),
    ...ON_MACOS.map((path) => join(home, 'Library', path)),
    ...[...configs].flatMap((config) => IN_CONFIG.map((path) => join(config, path))),
    ...['credentials', 'credentials.toml'].map((name) => join(env.CARGO_HOME || join(home, '.cargo'), name)),
    ...NAMED_BY.flatMap((name) => env[name]?.split(':').filter((path) => path.startsWith('/')) ?? []),
  ];
}

/** A git config without the tokens that people and CI put in remotes' addresses, headers and helpers. */
export function withoutCredentials(gitConfig: string): string {
  return gitConfig
    .replace(/(https?:\/\/)[^/\s"]*@/gi, '$1')
    .replace(/^[ \t]*(?:extraheader|token|password|smtppass|helper\s*=\s*"?!).*$/gim, '');
}
