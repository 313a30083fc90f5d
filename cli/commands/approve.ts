import { refOf, workflowIdOf } from '../../model/record.ts';
import { ensureEngine } from '../../workers/engine.ts';
import { workflowPage } from '../../workers/engine-state.ts';
import { askWorker } from '../../workers/request-client.ts';
import { type DecisionFlags, decide, signDecision } from '../decision.ts';
import { approval } from '../gates/choices.ts';
import { handedOff, requireHere } from '../handed-off.ts';
import { type Result, say } from '../output.ts';
import { requirePerson } from '../people.ts';

export default async function approve(
  name: string,
  { code, supersede, ...flags }: DecisionFlags & { code?: boolean; supersede?: string | true },
): Promise<Result> {
  requirePerson(`approve ${name}`);
  const record = await handedOff(name, 'anywhere');
  if (code || supersede) requireHere(record, code ? '--code' : '--supersede');
  const own = supersede
    ? await (await import('../gates/supersede.ts')).superseding(record, supersede === true ? undefined : supersede)
    : await approval(record);
  const { question } = own;
  const choice = { ...flags, ...own };
  if (!code) return decide(record, choice);

  const signal = await signDecision(record, {
    ...choice,
    question: `${question} (Nothing happens until the code is sent.)`,
  });
  await askWorker('build', { handOffs: [], attach: [refOf(record)] }, say);
  const workflowId = workflowIdOf(refOf(record));
  const place = workflowPage(await ensureEngine(say), workflowId) ?? `the workflow ${workflowId}`;
  say(`Open ${place}\nUnder More Actions, choose Send a Signal. Pick the name "decide", and paste this as its data:`);
  return { json: signal, text: JSON.stringify(signal) };
}
