import { handrailScript } from '../activities/runner/own-program.ts';
import { replaceFile } from '../activities/state/files.ts';
import { loginScript } from '../model/at-login.ts';
import { engineFiles, startsAtLogin, workerEnvironment } from './engine-state.ts';

/** It may hold a cluster's key, so only its owner can read it. */
export function writeLoginScript(): void {
  const cli = handrailScript();
  replaceFile(engineFiles.loginScript, loginScript(process.execPath, cli, workerEnvironment()));
}

/** So that the next login starts the version, and joins the cluster, that the stories are now on. */
export function renewLoginScript(): void {
  if (startsAtLogin()) writeLoginScript();
}
