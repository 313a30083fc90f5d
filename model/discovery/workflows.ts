import { posix } from 'node:path';
import { servicesAmong } from './containers.ts';
import { aptPackagesIn, type Needs, namedIn } from './needs.ts';
import { entriesAt, listAt, type Sources, textAt, textsAt } from './sources.ts';

export interface CiJob {
  /** The workflow's file name and the job's id: `ci.yml/test`. */
  name: string;
  source: string;
  workflow: unknown;
  job: unknown;
  isOnPullRequests: boolean;
}

const SET_UP: [action: RegExp, tool: string, input: string][] = [
  [/\/setup-node@/, 'node', 'node-version'],
  [/\/setup-(?:python|uv)@/, 'python', 'python-version'],
  [/\/setup-go@/, 'go', 'go-version'],
  [/\/setup-ruby(?:-pkgs)?@/, 'ruby', 'ruby-version'],
  [/\/setup-java@/, 'java', 'java-version'],
  [/\/setup-bun@/, 'bun', 'bun-version'],
  [/^pnpm\/action-setup@/, 'pnpm', 'version'],
  [/rust-toolchain@/, 'rust', 'toolchain'],
];

export function ciJobs(sources: Sources): CiJob[] {
  return sources.matching(/^\.github\/workflows\/[^/]+\.ya?ml$/).flatMap((source) => {
    const workflow = sources.yaml(source);
    const events = listAt(workflow, 'on').flatMap((on) => textAt(on) ?? Object.keys(Object(on)));
    const isOnPullRequests = events.includes('pull_request') || events.includes('pull_request_target');
    return entriesAt(workflow, 'jobs').map(([id, job]) => ({
      name: `${posix.basename(source)}/${id}`,
      source,
      workflow,
      job,
      isOnPullRequests,
    }));
  });
}

/** The names of the variables that a workflow, a job or a step sets. */
export function variablesOf(...parts: unknown[]): string[] {
  return parts.flatMap((part) => entriesAt(part, 'env').map(([name]) => name));
}

/** What the jobs that judge changes set up. Where none runs on pull requests, those that run tests count. */
export function ciNeeds(jobs: readonly CiJob[]): Needs[] {
  const onPullRequests = jobs.filter(({ isOnPullRequests }) => isOnPullRequests);
  const judging =
    onPullRequests.length > 0 ? onPullRequests : jobs.filter(({ name }) => /test|\bci\b|build/i.test(name));
  return judging.flatMap(({ source, job, workflow }) => {
    const steps = listAt(job, 'steps');
    const wishes = steps.flatMap((step) =>
      SET_UP.filter(([action]) => action.test(textAt(step, 'uses') ?? '')).map(([, tool, input]) => ({
        tool,
        source,
        version: versionsIn(textAt(step, 'with', input), job, workflow),
        isHint: true,
      })),
    );
    // A package under a condition is often for another system.
    const scripts = steps.flatMap((step) =>
      /^$|ubuntu|linux/i.test(textAt(step, 'if') ?? '') ? (textAt(step, 'run') ?? []) : [],
    );
    return [
      servicesAmong(entriesAt(job, 'services'), source),
      {
        wishes,
        system: namedIn(source, scripts.flatMap(aptPackagesIn)),
        variables: namedIn(source, variablesOf(workflow, job)),
      },
    ];
  });
}

/** An input's version, or all of those that its matrix or variable gives. */
function versionsIn(input: string | undefined, job: unknown, workflow: unknown): string | undefined {
  const [, context, name = ''] = /\$\{\{\s*(matrix|env)\.([\w-]+)/.exec(input ?? '') ?? [];
  if (!context) return input;
  const values =
    context === 'env'
      ? [textAt(job, 'env', name) ?? textAt(workflow, 'env', name) ?? '']
      : textsAt(job, 'strategy', 'matrix', name);
  return values.filter((value) => /^\d[\d.x]*$/.test(value)).join(' || ');
}
