import { execFileSync, spawn } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';

/** The real git repository behind the stand-in. */
export class BareRepository {
  #merges = new Map();

  constructor(path) {
    this.path = path;
    const person = { NAME: 'Stand-in', EMAIL: 'stand-in@example.invalid' };
    const identity = ['AUTHOR', 'COMMITTER'].flatMap((role) =>
      Object.entries(person).map(([key, value]) => [`GIT_${role}_${key}`, value]),
    );
    this.env = {
      PATH: process.env.PATH,
      GIT_CONFIG_NOSYSTEM: '1',
      GIT_CONFIG_GLOBAL: '/dev/null',
      GIT_DIR: path,
      ...Object.fromEntries(identity),
    };
    this.git(['init', '--quiet', '--bare', '--template=', '--initial-branch=main']);
    this.git(['config', 'http.receivePack', 'true']);
    this.git(['config', 'receive.autogc', 'false']);
    this.readBranches();
  }

  git(args, input, env) {
    return execFileSync('git', args, {
      env: { ...this.env, ...env },
      input,
      encoding: 'utf8',
      stdio: 'pipe',
    }).trimEnd();
  }

  readBranches() {
    const lines = this.git(['for-each-ref', '--format=%(refname:lstrip=2) %(objectname)', 'refs/heads']).split('\n');
    this.branches = new Map(lines.filter(Boolean).map((line) => line.split(' ')));
  }

  /** A commit of these files on `parent`. */
  commit(parent, files, message) {
    const env = { GIT_INDEX_FILE: join(this.path, 'stand-in-index') };
    rmSync(env.GIT_INDEX_FILE, { force: true });
    if (parent) this.git(['read-tree', parent], '', env);
    for (const [name, text] of Object.entries(files)) {
      const blob = this.git(['hash-object', '-w', '--stdin'], text);
      this.git(['update-index', '--add', '--cacheinfo', `100644,${blob},${name}`], '', env);
    }
    return this.git(['commit-tree', ...(parent ? ['-p', parent] : []), this.git(['write-tree'], '', env)], message);
  }

  /** The merged tree, or `null` on a conflict. */
  merged(a, b) {
    const key = a + b;
    try {
      if (!this.#merges.has(key)) this.#merges.set(key, this.git(['merge-tree', '--write-tree', a, b]));
    } catch {
      this.#merges.set(key, null);
    }
    return this.#merges.get(key);
  }

  isAncestor(commit, of) {
    return this.git(['merge-base', commit, of]) === commit;
  }

  /** Answers a request of git's own protocol. */
  async serve({ method, headers }, path, query, body) {
    const env = {
      ...this.env,
      GIT_PROJECT_ROOT: this.path,
      GIT_HTTP_EXPORT_ALL: '1',
      GIT_PROTOCOL: headers['git-protocol'] ?? '',
      REQUEST_METHOD: method,
      PATH_INFO: path,
      QUERY_STRING: query,
      CONTENT_TYPE: headers['content-type'] ?? '',
      HTTP_CONTENT_ENCODING: headers['content-encoding'] ?? '',
    };
    const child = spawn('git', ['http-backend'], { env, stdio: ['pipe', 'pipe', 'ignore'] });
    child.stdin.on('error', () => {}).end(body);
    const output = await buffer(child.stdout);
    const end = output.indexOf('\r\n\r\n');
    const { Status = '200', ...rest } = Object.fromEntries(
      output
        .toString('latin1', 0, end)
        .split('\r\n')
        .map((line) => line.split(': ')),
    );
    return { status: Number.parseInt(Status, 10), headers: rest, raw: output.subarray(end + 4) };
  }
}
