import { readCheckout } from '../../activities/agentenv/checkout.ts';
import { planEnvironment } from '../../activities/agentenv/plan.ts';
import { findRepository } from '../../activities/git/repository.ts';
import { codexValues } from '../../model/agentenv/hosts.ts';
import { SPEC_PATH } from '../../model/agentenv/paths.ts';
import { fingerprintOf } from '../../model/agentenv/spec.ts';
import { secretsInVariableFiles } from '../../model/discovery/variable-files.ts';
import { redact } from '../../model/secrets.ts';
import { counted, inert } from '../../model/text.ts';
import { indented, paint, type Result } from '../output.ts';
import { diff } from '../views/diff.ts';
import { findingsTable, remarksOn } from '../views/environment.ts';

export default async function envShow(): Promise<Result> {
  const repository = await findRepository();
  const checkout = await readCheckout(repository);
  const plan = await planEnvironment(repository, { checkout });
  const secrets = secretsInVariableFiles(checkout);
  const { spec, discovery } = plan;
  const remarks = remarksOn(plan);
  const files = plan.files
    .filter(({ before, after }) => before !== after)
    .map(({ path, before, after }) => ({
      path,
      change: before === undefined ? 'create' : after === undefined ? 'delete' : 'update',
      // A line of context could be a key in the owner's settings.
      diff: redact(diff(before ?? '', after ?? '', 0), secrets),
    }));
  const section = (heading: string, body: string) => `${paint('bold', heading)}\n${indented(body)}`;
  // The diffs come first, so that a terminal is left showing the spec.
  const text = [
    ...files
      .filter(({ path, change }) => path !== SPEC_PATH || change !== 'create')
      .map((file) => section(`${file.change} ${file.path}`, file.diff)),
    section(SPEC_PATH, inert(plan.files[0]?.after ?? '').trimEnd()),
    section('Found', findingsTable(discovery.findings) || 'Nothing.'),
    [
      ...remarks,
      files.length > 0
        ? `Nothing was written. To write ${counted(files.length, 'file')}: handrail env apply`
        : 'Every file is up to date.',
    ].join('\n'),
  ];
  return {
    json: {
      fingerprint: fingerprintOf(spec),
      spec,
      findings: discovery.findings,
      remarks,
      files,
      codex: codexValues(spec),
    },
    text: text.join('\n\n'),
    isVerbatim: true,
  };
}
