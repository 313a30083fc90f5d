export { amendSpec } from './agentenv/amend.ts';
export { recordResults } from './agentenv/record.ts';
export { stopVerification } from './agentenv/step.ts';
export { tryImage } from './agentenv/try-image.ts';
export { draftCriteria } from './draft/draft.ts';
export { lead } from './epic/lead.ts';
export { followStories } from './epic/stories.ts';
export { checkBase } from './forge/base.ts';
export { implement, proveGreen } from './forge/code.ts';
export { indexCode, planTests } from './forge/plan.ts';
export { nextStage } from './forge/stage.ts';
export { steerForge } from './forge/steer.ts';
export { proveRed, writeTests } from './forge/tests.ts';
export { mergeSlice, startWave } from './forge/waves.ts';
export { admitFiring } from './loops/admit.ts';
export { carryOut } from './loops/carry-out.ts';
export { runCommand } from './loops/command.ts';
export { consultAgent } from './loops/consult.ts';
export { rankCandidates } from './next/rank.ts';
export { mend } from './repair/mend.ts';
export { probe } from './repair/probe.ts';
export { build } from './story/build.ts';
export { check } from './story/check.ts';
export { close, stopRun } from './story/close.ts';
export { commit } from './story/commit.ts';
// Several names for one step, since the name is all that the web UI's timeline shows of a local activity.
export {
  decide,
  openGate as openPlanGate,
  openGate as openPushGate,
  openGate as openShipGate,
  openGate as openStuckGate,
} from './story/gate.ts';
export { opinion } from './story/gated/opinion.ts';
export { plan } from './story/gated/plan.ts';
export { vet } from './story/gated/vet.ts';
export { ci } from './story/github/ci.ts';
export { look } from './story/github/look.ts';
export { publish } from './story/github/publish.ts';
export { hooks } from './story/hooks.ts';
export { openRound, setUp } from './story/open.ts';
export { review } from './story/review.ts';
export { ship } from './story/ship.ts';
export { answerTeammate } from './team/answer.ts';
