import { expect, test } from 'vitest';
import { createProject, RIGHT, useMachine, WRONG } from '../support/project.js';

const machine = useMachine();

async function withHooks(hooks, builder) {
  const project = await createProject(machine);
  project.write(Object.fromEntries(Object.entries(hooks).map(([path, body]) => [path, `#!/bin/sh\n${body}\n`])));
  await project.story({ builder });
  return project;
}

test('a pre-commit hook that rewrites a file and exits 1: the work is kept, its output is shown, and no follow-up is spent', async () => {
  const formatter = `for file in $(git diff --cached --name-only); do
    grep -q formatted "$file" || { echo formatted >> "$file"; echo "reformatted $file"; failed=1; }; done; exit \${failed:-0}`;
  const project = await withHooks({ '.git/hooks/pre-commit': formatter }, [RIGHT]);

  const { json, stderr } = await project.build();
  expect(json).toMatchObject({ status: 'merge-ready', cycles: 0 });
  expect(stderr).toContain('the pre-commit hook changed files, and then passed (reformatted answer.txt)');
  expect(await project.git('show', 'story/task:answer.txt')).toBe('right 1\nformatted');
});

test('a hook that fails again after rewriting has its output go back, and its edits kept', async () => {
  const hook = 'grep -q right answer.txt && exit 0; echo seen >> answer.txt; echo "still wrong"; exit 1';
  const project = await withHooks({ '.git/hooks/pre-commit': hook }, [WRONG, 'echo right >> answer.txt']);
  expect((await project.build()).json).toMatchObject({ status: 'merge-ready', cycles: 1 });
  expect(project.prompt('builder', 2)).toContain('still wrong');
  expect(await project.git('show', 'story/task:answer.txt')).toBe('wrong 1\nseen\nseen\nright');
});

test("work that failed a hook is judged by it again, and the agent's own version of the hook does not count", async () => {
  const hooks = {
    'hooks/pre-commit': 'git diff --cached --name-only | grep -q answer.txt && { echo "no answers"; exit 1; }; exit 0',
  };
  const project = await withHooks(hooks, [
    RIGHT,
    'mkdir -p hooks; printf "#!/bin/sh\\n" > hooks/pre-commit; chmod +x hooks/*',
    'true',
  ]);
  await project.git('config', 'core.hooksPath', 'hooks');
  expect((await project.build()).json).toMatchObject({
    status: 'capped',
    reason: expect.stringContaining('no answers'),
  });
});

test("a hook may stash and stage, as lint-staged does, and the user's stash is not touched", async () => {
  const hook =
    'set -e; git stash store "$(git stash create)"; echo tidy >> answer.txt; git add answer.txt; git stash list | grep -q .';
  const project = await withHooks({ '.git/hooks/pre-commit': hook }, [RIGHT]);
  expect((await project.build()).json).toMatchObject({ status: 'merge-ready', cycles: 0 });
  expect(await project.git('show', 'story/task:answer.txt')).toBe('right 1\ntidy');
  expect(await project.git('stash', 'list')).toBe('');
});

test("no follow-up is spent on a title that is not a conventional commit's, and the gate shows what ships", async () => {
  const project = await withHooks({ '.git/hooks/commit-msg': 'grep -q "^feat: " "$1"' }, [RIGHT]);
  expect((await project.build()).json).toMatchObject({ status: 'merge-ready', cycles: 0 });
  expect(project.prompt('builder', 1)).toContain('`Commit message: <subject>`');
  expect((await project.decide('ship', 'task')).screen).toMatch(/Ships as +feat: write the answer/);
  expect(await project.git('log', '-1', '--format=%s', 'main')).toBe('feat: write the answer');
});

test('a commit-msg hook can refuse a message, which the builder then chooses, and can add to it', async () => {
  const hook = 'grep -q "^SHOP-1 " "$1" || { echo "name the ticket"; exit 1; }; printf "\\nChange-Id: I1\\n" >> "$1"';
  const project = await withHooks({ '.git/hooks/commit-msg': hook }, [
    RIGHT,
    'echo more >> answer.txt; echo "Commit message: SHOP-1 answer"',
  ]);
  expect((await project.build()).json).toMatchObject({ status: 'merge-ready', cycles: 1 });
  expect(await project.git('log', '-1', '--format=%B', 'story/task')).toMatch(/^SHOP-1 answer\n.*Change-Id: I1/s);
  await project.decide('ship', 'task');
  expect(await project.git('log', '-1', '--format=%s', 'main')).toBe('SHOP-1 answer');
});

test("a follow-up's subject does not replace the story's", async () => {
  const project = await withHooks({ '.git/hooks/commit-msg': 'true' }, [
    `${WRONG}; echo "Commit message: feat: the answer"`,
    `${RIGHT}; echo "Commit message: style: a typo"`,
  ]);
  await project.build();
  await project.decide('ship', 'task');
  expect(await project.git('log', '-1', '--format=%s', 'main')).toBe('feat: the answer');
});
