// What compose files and dev containers say. Of a variable, only the name is ever taken.
import { posix } from 'node:path';
import { toolNamed } from '../agentenv/tools.ts';
import type { Wish } from '../agentenv/versions.ts';
import { aptPackagesIn, type Needs, namedIn } from './needs.ts';
import { at, entriesAt, type Sources, textAt, textsAt } from './sources.ts';

const COMPOSE =
  /^(?:(?:\.devcontainer|docker)\/)?(?:docker-)?compose(?:[.-](?:override|dev|development|test|ci|local))?\.ya?ml$/;
const DEV_CONTAINER = /^\.devcontainer(?:\.json|\/(?:[^/]+\/)?devcontainer\.json)$/;
const STAND_INS: Record<string, string> = { mariadb: 'mysql', valkey: 'redis', 'redis-stack': 'redis' };

/** The tool that an image holds, with its version if the tag gives one. */
function wishOfImage(image: string, source: string): Wish | undefined {
  const [, path = '', tag = ''] = /^(.*?)(?::([^:/]*))?$/.exec(image.replace(/\$\{\w+:?-([^}]*)\}|@.*/g, '$1')) ?? [];
  const name = posix.basename(path).replace(/^(?:java|type)script-/, '');
  if (Object.hasOwn(STAND_INS, name)) return { tool: STAND_INS[name] as string, source };
  const tool = toolNamed(name);
  // A dev container's tag may start with the image's own version: 1-22-bookworm.
  const own = path.includes('devcontainers/') ? tag.replace(/^[\d.]+-(?=\d)/, '') : tag;
  return tool
    ? { tool, source, version: (/pg(\d+)/.exec(own) ?? /^(\d[\d.]*)/.exec(own))?.[1], isHint: true }
    : undefined;
}

/** What these containers hold, and a remark for each that Handrail cannot provide. */
export function servicesAmong(containers: [string, unknown][], source: string): Needs {
  const found = containers.flatMap(([name, container]) => {
    const image = textAt(container, 'image') ?? textAt(container);
    return image && !at(container, 'build') ? { name, image, wish: wishOfImage(image, source) } : [];
  });
  const missing = found.filter(({ wish }) => !wish).map(({ name }) => name);
  return {
    wishes: found.flatMap(({ wish }) => wish ?? []),
    remarks: [
      missing.length > 0 && `${source} also runs ${missing.join(', ')}. If the tests need that, add a step for it.`,
      found.some(({ image }) => image.includes('mariadb')) && `${source} runs MariaDB, and MySQL stands in for it.`,
      found.some(({ image }) => /postgis|pgvector/.test(image)) &&
        `${source} runs PostgreSQL with an extension, which is not installed.`,
    ].filter((remark) => remark !== false),
  };
}

export function composeFiles(sources: Sources): Needs[] {
  return sources.matching(COMPOSE).map((source) => {
    const containers = entriesAt(sources.yaml(source), 'services');
    const names = containers
      .filter(([, container]) => at(container, 'build'))
      .flatMap(([, container]) => entriesAt(container, 'environment'))
      .map(([key, value]) => (/^\d+$/.test(key) ? (textAt(value) ?? '').replace(/=.*/s, '') : key));
    return { ...servicesAmong(containers, source), variables: namedIn(source, names) };
  });
}

export function devContainers(sources: Sources): Needs[] {
  return sources.matching(DEV_CONTAINER).map((source) => {
    const settings = sources.json(source);
    const beside = textAt(settings, 'build', 'dockerfile') ?? textAt(settings, 'dockerFile') ?? 'Dockerfile';
    const dockerfile = posix.join(posix.dirname(source), beside);
    const recipe = sources.text(dockerfile);
    const features = entriesAt(settings, 'features');
    const fromFeatures = features.flatMap(([id, options]) => {
      const tool = toolNamed(posix.basename(id).replace(/[:@].*/, ''));
      return tool ? { tool, source, version: textAt(options, 'version') ?? textAt(options), isHint: true } : [];
    });
    const scripts = ['onCreateCommand', 'postCreateCommand'].map((key) => textsAt(settings, key).join(' '));
    const listed = features.flatMap(([id, options]) =>
      /apt(?:-get)?-packages/.test(id) ? `apt install ${textAt(options, 'packages')?.replaceAll(',', ' ')}` : [],
    );
    return {
      wishes: [
        wishOfImage(textAt(settings, 'image') ?? '', source) ?? [],
        wishOfImage(/^FROM +(?:--\S+ +)?(\S+)/im.exec(recipe)?.[1] ?? '', dockerfile) ?? [],
        fromFeatures,
      ].flat(),
      system: [
        ...namedIn(source, [...scripts, ...listed].flatMap(aptPackagesIn)),
        ...namedIn(dockerfile, aptPackagesIn(recipe.replace(/^[ \t]*#.*\n/gm, ''))),
      ],
      variables: namedIn(
        source,
        ['containerEnv', 'remoteEnv', 'secrets'].flatMap((key) => entriesAt(settings, key).map(([name]) => name)),
      ),
    };
  });
}
