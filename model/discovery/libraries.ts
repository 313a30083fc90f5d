import { type Needs, namedIn } from './needs.ts';
import type { Sources } from './sources.ts';

const NODE = /(?:^|\/)package\.json$/;
const NODE_LOCK = /(?:^|\/)(?:package-lock\.json|pnpm-lock\.yaml|yarn\.lock|bun\.lock)$/;
const PYTHON = /(?:^|\/)(?:pyproject\.toml|setup\.(?:py|cfg)|[\w-]*requirements(?:[\w-]*|\/\w+)\.txt)$/;
const RUBY = /(?:^|\/)(?:Gemfile(?:\.lock)?|[^/]+\.gemspec)$/;
const RUST = /(?:^|\/)Cargo\.(?:toml|lock)$/;
const GO = /(?:^|\/)go\.mod$/;
const JAVA = /(?:^|\/)(?:pom\.xml|build\.gradle(?:\.kts)?)$/;

const SYSTEM: [files: RegExp, library: RegExp, packages: string][] = [
  [NODE, /"(?:better-sqlite3|sqlite3|node-pty|re2|nan|node-gyp|node-addon-api)"\s*:/, 'build-essential python3'],
  [NODE_LOCK, /(?:node_modules\/|^ *"?)(?:nan|node-gyp|prebuild-install)["@]/m, 'build-essential python3'],
  [NODE, /"canvas"\s*:/, 'build-essential python3 pkg-config libcairo2-dev libpango1.0-dev libjpeg-dev libgif-dev'],
  [NODE, /"(?:pg-native|libpq)"\s*:/, 'build-essential python3 libpq-dev'],
  [PYTHON, /\bpsycopg2(?![\w-])/, 'build-essential libpq-dev'],
  [PYTHON, /\bpsycopg(?![\w-]|\[[^\]]{0,200}binary|.{0,200}"binary")/, 'libpq5'],
  [PYTHON, /\bmysqlclient\b/, 'build-essential pkg-config default-libmysqlclient-dev'],
  [PYTHON, /\bpython-ldap\b/, 'build-essential libldap2-dev libsasl2-dev'],
  [PYTHON, /\bpython-magic\b/, 'libmagic-dev'],
  [PYTHON, /\b(?:[Cc]ython|pybind11|ext_modules)\b/, 'build-essential'],
  [RUBY, /['"]pg['"]|^ {4}pg \(/m, 'libpq-dev'],
  [RUBY, /\bmysql2\b/, 'pkg-config default-libmysqlclient-dev'],
  [RUBY, /\bpsych\b|['"]rails['"]/, 'pkg-config libyaml-dev'],
  [RUBY, /\bruby-vips\b/, 'libvips-dev'],
  [RUST, /"openssl-sys"|^openssl\s*=/m, 'pkg-config libssl-dev'],
  [RUST, /\bpq-sys\b/, 'libpq-dev'],
  [RUST, /\b(?:prost|tonic)-build\b/, 'protobuf-compiler'],
  [RUST, /\bclang-sys\b/, 'libclang-dev'],
  [RUST, /name = "cmake"/, 'cmake'],
];

const DRIVERS: [service: string, variables: RegExp, driver: RegExp][] = [
  [
    'postgresql',
    /DATABASE|^DB_|^PG|POSTGRES/,
    /['"](?:pg|postgres)['"]|\b(?:psycopg2?|asyncpg|tokio-postgres|lib\/pq|jackc\/pgx|org\.postgresql)\b/,
  ],
  [
    'mysql',
    /DATABASE|^DB_|MYSQL/,
    /"mysql"|\b(?:mysql2|mysqlclient|[Pp]y[Mm]y[Ss][Qq][Ll]|go-sql-driver\/mysql|mysql-connector)\b/,
  ],
  ['redis', /REDIS/, /\b(?:(?:io)?redis|jedis|sidekiq|bullmq)\b/],
];

/**
 * What the project's libraries need. A driver counts as a service only beside a variable that would address one,
 * or in a Rails application, since libraries often support databases that their tests do without.
 */
export function libraryNeeds(sources: Sources, variables: readonly string[]): Needs[] {
  const kinds = [NODE, NODE_LOCK, PYTHON, RUBY, RUST, GO, JAVA];
  const names = [...variables, ...(sources.has('config/database.yml') ? ['DATABASE_URL'] : [])];
  return sources.matching(new RegExp(kinds.map(({ source }) => source).join('|'))).map((source) => {
    const text = sources.text(source).replace(/^[ \t]*(?:#|\/\/).*/gm, '');
    const system = SYSTEM.filter(([files, library]) => files.test(source) && library.test(text));
    const services = DRIVERS.filter(
      ([, variable, driver]) =>
        !/\block\b/.test(source) && names.some((name) => variable.test(name)) && driver.test(text),
    );
    return {
      system: system.flatMap(([, , packages]) => namedIn(source, packages.split(' '))),
      wishes: services.map(([tool]) => ({ tool, source })),
    };
  });
}

/** Files that list system packages and nothing else. */
export function packageLists(sources: Sources): Needs[] {
  return ['Aptfile', 'apt.txt'].map((source) => ({
    system: namedIn(source, sources.text(source).replace(/#.*/g, '').split(/\s+/)),
  }));
}
