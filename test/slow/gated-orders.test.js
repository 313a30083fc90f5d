import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { engineProcesses } from '../support/engine.js';
import { DECISIONS, personAt, RANK_ALL, ROLES } from '../support/gated.js';
import { onGitHub } from '../support/github.js';
import { useMachine } from '../support/project.js';

const machine = useMachine();
const STORIES = ['one', 'two'];
const DISTURBANCES = ['forge', 'replay', 'time out', 'restart', 'kill', 'schedule', 'reject', 'build'];

// Each of a person's steps is followed by disturbances, so that every order gets as far as a second chain.
const orders = await fc.sample(
  fc.array(fc.shuffledSubarray(DISTURBANCES, { minLength: 1, maxLength: 3 }), { minLength: 5, maxLength: 5 }),
  {
    seed: 20270102,
    numRuns: 3,
  },
);

test.each(orders.map((order) => [order.flatMap((events) => ['person', ...events])]))(
  'no gate is passed or doubled in the order %j',
  async (events) => {
    const config = { gated: { gate_timeout: '400ms' } };
    const { project, onRemote } = await onGitHub(machine, { config, files: DECISIONS });
    project.script('goal', { ranker: [RANK_ALL] });
    for (const id of STORIES) await project.story({ id, ...ROLES, builder: [`echo $RUN > ${id}.txt`] });

    const allowed = { picked: [], planned: [], heads: [] };
    const usedCodes = [];
    const statuses = async () => (await project.run(['status', '--json'])).json;
    const chain = async () => (await statuses()).find(({ gate }) => gate);
    const send = async (story, input) =>
      machine.temporal(
        'workflow',
        'signal',
        '-w',
        await project.workflowId(story),
        '--name',
        'decide',
        '--input',
        input,
      );

    const happenings = {
      async person(open) {
        if (!open) {
          const story = STORIES[allowed.picked.length];
          const person = personAt(project.terminal(['next']));
          allowed.picked.push(story);
          await person.picks('Which goes into the gated chain?', `${story}:`);
          await person.picks(`${story} waits at the plan gate.`, 'Leave it waiting');
          return person.exited;
        }
        const { story, gate, head } = open;
        if (gate.kind === 'plan') allowed.planned.push(story);
        if (gate.kind === 'push') allowed.heads.push(head);
        usedCodes.push(/\{"decision".*\}/.exec((await project.decide('approve', story, '--code')).screen)[0]);
        await send(story, usedCodes.at(-1));
        await expect.poll(async () => (await project.status(story)).gate?.since).not.toBe(gate.since);
        await project.build(story);
      },
      forge: (open) => open && send(open.story, JSON.stringify({ decision: 'approve', code: open.gate.digest })),
      replay: (open) => open && Promise.all(usedCodes.map((code) => send(open.story, code))),
      async 'time out'(open) {
        await project.run(['up']);
        if (open) await expect.poll(async () => (await chain()).notes.join()).toContain('timed out');
      },
      restart: () => project.run(['down']).then(() => project.run(['up'])),
      async kill() {
        await project.run(['up']);
        process.kill(engineProcesses(machine).worker, 'SIGKILL');
      },
      schedule: () => project.run(['next']),
      reject: (open) =>
        open &&
        open.gate.kind !== 'ship' &&
        project.decide('reject', open.story, '--note', `Again, ${usedCodes.length}.`),
      build: (open) => open && project.run(['build', open.story, '--yes']),
    };

    for (const event of events) {
      const before = await chain();
      await happenings[event](before);
      const now = await statuses();
      const gates = now.filter(({ gate }) => gate);
      const started = now.filter(({ status }) => status !== 'ready').map(({ story }) => story);
      const built = STORIES.filter((story) => project.runs('builder', story).length > 0);
      const pushed = onRemote('for-each-ref', '--format=%(objectname)', 'refs/heads/story').split('\n').filter(Boolean);
      expect(gates.length, event).toBeLessThan(2);
      expect(allowed, event).toMatchObject({
        picked: expect.arrayContaining(started),
        planned: expect.arrayContaining(built),
        heads: expect.arrayContaining(pushed),
      });
      if (event !== 'person') expect(gates[0]?.gate.kind, event).toBe(before?.gate.kind);
    }
    expect([allowed.picked, onRemote('ls-tree', '--name-only', 'main', 'one.txt', 'two.txt')]).toEqual([
      STORIES,
      'one.txt',
    ]);
  },
);
