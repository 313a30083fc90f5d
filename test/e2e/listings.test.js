import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createProject, useMachine } from '../support/project.js';

const machine = useMachine();

const inState = (...parts) => join(machine.env.HANDRAIL_HOME, ...parts);
const boards = () => readdirSync(inState('repositories')).map((name) => inState('repositories', name, 'board'));

test.each([1, 2])('a listing that rereads only what changed is the same as one made afresh (seed %i)', async (seed) => {
  const project = await createProject(machine);
  const path = (id) => `.handrail/stories/${id}.md`;
  let edits = 0;
  const write = (id) =>
    project.write({ [path(id)]: `# Title ${++edits}\n\n## Acceptance criteria\n- \`${id}.txt\` exists\n` });
  const actions = {
    write,
    rewrite: (id) => {
      write(id);
      return project.run(['story', 'ready', id]);
    },
    delete: (id) => rmSync(join(project.path, path(id)), { force: true }),
    build: (id) => project.build(id),
    ship: (id) => project.build(id).then(() => project.decide('ship', id)),
    cancel: (id) => project.build(id).then(() => project.run(['cancel', id])),
    rewind: () => project.git('update-ref', 'refs/handrail/ledger', 'refs/handrail/ledger^').catch(() => {}),
  };
  const ids = ['a', 'b', 'constructor'];
  for (const id of ids) project.script(id, { builder: ['echo "$RUN" >> "$HANDRAIL_STORY.txt"'] });
  for (const id of ids.slice(1)) await actions.rewrite(id);

  const list = async () => (await project.run(['story', 'list', '--json'])).json;
  const seen = new Set();
  const steps = fc.tuple(fc.constantFrom(...Object.keys(actions)), fc.constantFrom(...ids));
  for (const [action, id] of await fc.sample(fc.noBias(steps), { seed, numRuns: 20 })) {
    await actions[action](id);
    const kept = await list();
    for (const board of boards()) rmSync(board, { force: true });
    expect({ action, id, stories: kept }).toEqual({ action, id, stories: await list() });
    const hasEnded = ({ status }) => ['shipped', 'cancelled'].includes(status);
    expect((await project.run(['status', '--json'])).json).toEqual(kept.toSorted((a, b) => hasEnded(a) - hasEnded(b)));
    for (const { status } of kept) seen.add(status);
  }
  expect(seen.size).toBeGreaterThan(2);
});

test('a cache that is damaged changes no result', async () => {
  const project = await createProject(machine);
  await project.story({});
  const { stdout } = await project.run(['status']);
  const compiled = readdirSync(inState('compiled')).map((name) => inState('compiled', name));
  expect(compiled.filter((path) => path.endsWith('-status'))).toHaveLength(1);
  const inside = (bytes) => bytes.fill(0, bytes.length >> 2, bytes.length >> 1);
  for (const damage of [inside, () => '', (bytes) => bytes.fill(0), (bytes) => bytes.subarray(0, 100)]) {
    for (const path of [...boards().filter(existsSync), ...compiled]) writeFileSync(path, damage(readFileSync(path)));
    expect(await project.run(['status'])).toMatchObject({ exitCode: 0, stdout, stderr: '' });
  }
});
