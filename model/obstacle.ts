import { type CheckRun, SET_UP } from './check.ts';
import { CONFIG_PATH } from './config-path.ts';
import { describeDenied } from './sandbox.ts';
import { bothEnds } from './text.ts';

const MISSING_COMMAND =
  /^(?:(?:ba)?sh: (?:(?:line )?\d+: )?(?:.*not found|.*No such file.*)|.*Missing script: .*|make: \*\*\* No rule to make target [^,]*$|\S*python\S*: (?:No module named|can't open file) .*)$/m;

/** Why a run failed, if no edit to the code would mend it: set-up is broken, or the check's own command is not there. */
export function obstacleIn({ name, failure, tail, denied }: CheckRun): string | undefined {
  if (!failure) return undefined;
  if (name === SET_UP)
    return `The set-up command failed (${failure}):\n${bothEnds(tail, 6)}${denied.length > 0 ? `\n${describeDenied(denied)}` : ''}\nIt is setup under [worktree] in ${CONFIG_PATH}. To try it alone: handrail doctor --checks`;
  const missing = MISSING_COMMAND.exec(tail)?.[0];
  return (
    missing &&
    `The check cannot run: ${missing}\nIt runs without ignored files. If it needs installed packages, set setup under [worktree].`
  );
}
