import { HOSTS } from '../agentenv/hosts.ts';
import { type Finding, type Spec, specOf } from '../agentenv/spec.ts';
import { isService, type Service, TOOLS } from '../agentenv/tools.ts';
import { pin, type Wish } from '../agentenv/versions.ts';
import type { Config } from '../config.ts';
import { CONFIG_PATH } from '../config-path.ts';
import { composeFiles, devContainers } from './containers.ts';
import { gateEntryOf } from './gate.ts';
import { libraryNeeds, packageLists } from './libraries.ts';
import { type Named, type Needs, namedIn, PACKAGE_NAME } from './needs.ts';
import {
  type Command,
  checksOf,
  commandsOf,
  discoverCommands,
  findProjects,
  type Project,
  submoduleSteps,
} from './projects.ts';
import { type Checkout, Sources } from './sources.ts';
import { namesInVariableFile, VARIABLE_FILE } from './variable-files.ts';
import { versionFiles } from './version-files.ts';
import { ciJobs, ciNeeds } from './workflows.ts';

export interface Discovery {
  spec: Spec;
  findings: Finding[];
  remarks: string[];
  /** Files that cannot be read. */
  problems: string[];
  /** Tools whose files disagree, which are left out of the spec. */
  conflicts: { tool: string; text: string }[];
}

const ADDRESSES: Record<Service, [usual: string, others: RegExp, address: string]> = {
  postgresql: [
    'DATABASE_URL',
    /(?:DATABASE|POSTGRES\w{0,60}|PG|DB)_(?:URL|URI|DSN)$/,
    'postgresql://postgres@127.0.0.1:5432/test',
  ],
  mysql: ['DATABASE_URL', /(?:DATABASE|MYSQL|DB)_(?:URL|URI|DSN)$/, 'mysql://root@127.0.0.1:3306/test'],
  redis: ['REDIS_URL', /REDIS\w{0,60}_UR[LI]$/, 'redis://127.0.0.1:6379'],
};

/** Works out from the code what machine builds and tests it. Versions stay as they were `earlier`, while they fit. */
export function discover(checkout: Checkout, config?: Config, earlier?: Spec): Discovery {
  const sources = new Sources(checkout);
  const projects = findProjects(sources);
  const jobs = ciJobs(sources);
  const folders = [...new Set(['', ...projects.map(({ folder }) => folder)])];
  const variableFiles = sources
    .matching(VARIABLE_FILE)
    .filter((path) => folders.includes(path.replace(/[^/]*$/, '')))
    .map((path) => ({ variables: namesInVariableFile(path, sources.text(path)) }));
  const declared = [versionFiles(sources, folders), ...projects.map(needsOf)];
  const around = [...ciNeeds(jobs), ...composeFiles(sources), ...devContainers(sources), ...variableFiles];

  // Only what every clone has may shape the machine. An ignored .env adds names, and nothing else.
  const shared = unique([
    ...around.flatMap((each) => each.variables ?? []),
    ...namedIn(CONFIG_PATH, config?.worktree.env ?? []),
  ]);
  const personal = checkout.ignoredVariableFiles.flatMap((path) =>
    namesInVariableFile(path, checkout.read(path) ?? ''),
  );
  const sharedNames = shared.map(({ name }) => name);
  const needs: Needs[] = [...declared, ...around, ...libraryNeeds(sources, sharedNames), ...packageLists(sources)];

  const pins = pinsOf(needs, declared, earlier);
  const pinned = pins.flatMap((each) => ('version' in each ? each : []));
  const checks = checksFor(sources, projects, config);
  const make = checks.filter(({ command }) => /\bmake\b/.test(command)).map(({ source }) => ({ name: 'make', source }));
  const system = [...needs.flatMap((each) => each.system ?? []), ...make].filter(({ name }) => PACKAGE_NAME.test(name));
  const variables = [...shared, ...personal].filter(({ name }) => /^[A-Z_][A-Z\d_]{0,63}$/.test(name));

  const listing = (part: 'system' | 'variables') => (each: Named) => ({ part, ...each, value: true as const });
  const naming = (part: 'setup' | 'checks') => (each: Command) => ({
    part,
    name: each.name,
    value: each.command,
    source: each.source,
  });
  const findings: Finding[] = [
    ...pinned.map(({ tool, version, source }) => ({
      part: isService(tool) ? ('services' as const) : ('tools' as const),
      name: tool,
      value: version,
      source,
    })),
    ...unique(system).map(listing('system')),
    ...unique(variables).map(listing('variables')),
    ...unique(
      pinned.flatMap(({ tool, source }) => (isService(tool) ? addressesOf(tool, source, shared, sources) : [])),
    ),
    ...stepsFor(sources, projects, config).map(naming('setup')),
    ...checks.map(naming('checks')),
    ...jobs
      .filter(({ isOnPullRequests }) => isOnPullRequests)
      .map((job) => ({ part: 'gate' as const, name: job.name, value: gateEntryOf(job), source: job.source })),
  ];
  return {
    spec: specOf([...HOSTS], findings),
    findings,
    remarks: [
      ...new Set([...pinned.flatMap(({ remark }) => remark ?? []), ...needs.flatMap((each) => each.remarks ?? [])]),
    ],
    problems: [...sources.problems],
    conflicts: pins.flatMap((each) => ('conflict' in each ? { tool: each.tool, text: each.conflict } : [])),
  };
}

function needsOf({ wishes, system = [], remark, source }: Project): Needs {
  return { wishes, system: namedIn(source, system), remarks: remark ? [remark] : [] };
}

/** CI and images set up tools for many reasons, so they give versions to the project's own tools, and add only services. */
function pinsOf(needs: readonly Needs[], declared: readonly Needs[], earlier: Spec | undefined) {
  const wishesIn = (all: readonly Needs[], tool: string): Wish[] =>
    all.flatMap(({ wishes = [] }) => wishes.filter((wish) => wish.tool === tool));
  const versions: Record<string, string | undefined> = { ...earlier?.tools, ...earlier?.services };
  return Object.keys(TOOLS)
    .filter((tool) => wishesIn(isService(tool) ? needs : declared, tool).length > 0)
    .map((tool) => ({ tool, ...pin(tool, wishesIn(needs, tool), versions[tool]) }));
}

function addressesOf(service: Service, source: string, variables: readonly Named[], sources: Sources) {
  const [usual, others, address] = ADDRESSES[service];
  // Rails takes its driver from the address.
  const driver = /['"](mysql2|trilogy)['"]/.exec(sources.text('Gemfile'))?.[1];
  const value = driver ? address.replace(/^mysql/, driver) : address;
  const named = variables.filter(({ name }) => others.test(name));
  return [...named, { name: usual, source }].map((each) => ({ part: 'exports' as const, ...each, value }));
}

/** The config's own set-up command, where a person has changed it, is the better word. */
function stepsFor(sources: Sources, projects: readonly Project[], config: Config | undefined): Command[] {
  const own = config?.worktree.setup;
  const isChanged = own && own !== discoverCommands(sources).setup;
  const rest = isChanged ? projects.filter(({ setup }) => !setup) : projects;
  const steps = commandsOf(rest, ({ name, offlineSetup }) => ({ [name]: offlineSetup }));
  return [
    ...(isChanged ? [{ name: 'worktree', command: own, source: CONFIG_PATH }] : submoduleSteps(sources)),
    ...steps,
  ];
}

/** The machine must be able to run the checks by which its work will be judged. */
function checksFor(sources: Sources, projects: readonly Project[], config: Config | undefined): Command[] {
  const configured = Object.entries(config?.checks ?? {}).map(([name, command]) => ({
    name,
    command,
    source: CONFIG_PATH,
  }));
  const checks = configured.length > 0 ? configured : checksOf(sources, projects);
  const builds = commandsOf(projects, ({ build }) => ({ build })).filter(
    (build) => !checks.some(({ name, command }) => name === build.name || command.includes(build.command)),
  );
  return checks.length > 0 ? [...builds, ...checks] : [];
}

function unique<Item extends Named>(items: readonly Item[]): Item[] {
  const first = new Map(items.toReversed().map((item) => [item.name, item]));
  return items.filter((item) => first.get(item.name) === item);
}
