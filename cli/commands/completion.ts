// Each script passes the typed words to `handrail complete`, as arguments. The library for this would `eval` them.
import bash from '../completion/bash.sh';
import fish from '../completion/fish.sh';
import zsh from '../completion/zsh.sh';
import type { Result } from '../output.ts';

const SCRIPTS = { bash, zsh, fish };

export default async function completion(shell: keyof typeof SCRIPTS): Promise<Result> {
  const script = SCRIPTS[shell].trimEnd();
  return { json: { shell, script }, text: script, isVerbatim: true };
}
