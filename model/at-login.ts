// The files that start the engine at login. The service only names a script in the state folder, which holds the settings.
import type { Environment } from './environment.ts';
import { EXIT } from './errors.ts';
import { shellWord } from './text.ts';

const RETRY_SECONDS = 60;

/** A refusal or a missing program will not pass, so these exits are not tried again. */
const HOPELESS = [EXIT.input, EXIT.blocked, 127];

/** launchd tries every failure again. */
const UP_UNLESS_HOPELESS = `/bin/sh "$0" up; case $? in 0|${HOPELESS.join('|')}) ;; *) exit 1 ;; esac`;

/** These name parts of one login session. The service manager supplies those of the next. */
const OF_ONE_SESSION =
  /^(?:SSH_AUTH_SOCK|GPG_TTY|TMPDIR|(?:WAYLAND_)?DISPLAY|XDG_RUNTIME_DIR|DBUS_SESSION_BUS_ADDRESS)$/;

export function loginScript(node: string, cli: string, env: Environment): string {
  const kept = Object.entries(env).filter(([name]) => /^\w+$/.test(name) && !OF_ONE_SESSION.test(name));
  return `# Runs handrail with the settings of the last worker that was started. Handrail rewrites this file.
unset TEMPORAL_ADDRESS TEMPORAL_PROFILE
${kept.map(([name, value]) => `export ${name}=${shellWord(value)}`).join('\n')}
node=${shellWord(node)}
cli=${shellWord(cli)}
# An upgrade of Node, or a version manager, may have removed either.
[ -x "$node" ] || node=node
[ -f "$cli" ] || exec handrail "$@"
exec "$node" "$cli" "$@"
`;
}

export function systemdUnit(script: string): string {
  const run = `/bin/sh ${systemdWord(script)}`;
  return `# To remove this, run: handrail down --at-login
[Unit]
Description=Handrail's engine

[Service]
ExecStart=${run} up
ExecStop=${run} down
# "up" leaves the engine running, and the engine restarts its own parts.
RemainAfterExit=yes
# Live runs outlast a stop, and are picked up at the next start.
KillMode=process
# A check that runs out of memory must not stop the engine.
OOMPolicy=continue
# A cluster may be out of reach at first.
Restart=on-failure
RestartSec=${RETRY_SECONDS}
RestartPreventExitStatus=${HOPELESS.join(' ')}

[Install]
WantedBy=default.target
`;
}

/** Without AbandonProcessGroup, launchd kills what a job leaves behind. Unless it is Interactive, checks are throttled. */
export function launchdAgent(label: string, script: string, log: string): string {
  return `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key>${xmlString(label)}
  <key>ProgramArguments</key><array>${['/bin/sh', '-c', UP_UNLESS_HOPELESS, script].map(xmlString).join('')}</array>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
  <key>ThrottleInterval</key><integer>${RETRY_SECONDS}</integer>
  <key>AbandonProcessGroup</key><true/>
  <key>ProcessType</key><string>Interactive</string>
  <key>StandardErrorPath</key>${xmlString(log)}
</dict>
</plist>
`;
}

/** systemd reads C's escapes within quotes, and expands % and $ even there. */
function systemdWord(word: string): string {
  return JSON.stringify(word).replace(/[%$]/g, '$&$&');
}

function xmlString(text: string): string {
  return `<string>${text.replace(/[&<>\r]/g, (character) => `&#${character.charCodeAt(0)};`)}</string>`;
}
