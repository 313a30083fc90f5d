import { XMLValidator } from 'fast-xml-parser';
import { withoutComments } from '../text.ts';
import type { Folder, Recipe, Stack } from './stack.ts';

const GRADLE = ['build.gradle.kts', 'build.gradle', 'settings.gradle.kts', 'settings.gradle'];

export const java: Stack = {
  name: 'java',
  manifests: ['pom.xml', ...GRADLE],
  recipe: (folder) => ({ ...(folder.has('pom.xml') ? maven(folder) : gradle(folder)), isWorkspace: true }),
};

/** Code for an older Java compiles on a newer one, but its tools may not run there. */
function atLeast(source: string, written: string | undefined) {
  const version = written?.replace(/^1[._]/, '');
  return [
    { tool: 'java', source, version: version && `>=${version}` },
    { tool: 'java', source, version, isHint: true },
  ];
}

function maven(folder: Folder): Recipe {
  const source = folder.path('pom.xml');
  const pom = folder.text('pom.xml');
  const verdict = XMLValidator.validate(pom);
  if (verdict !== true) folder.sources.problems.add(`${source}:${verdict.err.line}: this is not valid XML`);
  const setting = /<(?:maven\.compiler\.(?:release|source)|java\.version|release)>\s*([\d.]+)\s*</;
  const program = folder.has('mvnw') ? './mvnw' : 'mvn';
  return {
    wishes: [
      ...atLeast(source, setting.exec(withoutComments(pom))?.[1]),
      ...(folder.has('mvnw') ? [] : [{ tool: 'maven', source }]),
    ],
    system: folder.has('mvnw') ? ['unzip'] : [],
    // Only running the tests fetches all that running them needs.
    offlineSetup: `${program} --batch-mode test -Dmaven.test.failure.ignore=true`,
    checks: { test: `${program} --batch-mode test` },
  };
}

function gradle(folder: Folder): Recipe {
  const source = folder.path(GRADLE.find((name) => folder.has(name)) ?? '');
  const script = folder.sources.text(source);
  const toolchain = /(?:JavaLanguageVersion\.of|jvmToolchain)\(\s*(\d+)/.exec(script)?.[1];
  const level = /sourceCompatibility[\s=]*(?:JavaVersion\.VERSION_|['"])?(\d[\d._]*)/.exec(script)?.[1];
  const program = folder.has('gradlew') ? './gradlew' : 'gradle';
  return {
    wishes: [
      { tool: 'java', source, version: toolchain },
      ...atLeast(source, level),
      ...(folder.has('gradlew') ? [] : [{ tool: 'gradle', source }]),
    ],
    offlineSetup: `${program} --no-daemon testClasses`,
    checks: { test: `${program} --no-daemon test` },
  };
}
