import type { Variables } from './environment.ts';

/** A variable's name and a value that must not be stored, printed or sent. */
export type Secret = [name: string, value: string];

// None of these takes in a quote or a lone backslash, so a line of JSON is still JSON afterwards.
const TOKEN_FORMS = [
  /ghs_\d+_[\w.-]{36,2000}|gh[pousr]_[A-Za-z0-9]{36,255}|github_pat_\w{40,255}|glpat-[\w-]{20,255}/,
  /sk-(?:ant|proj|svcacct|admin)-[\w-]{20,300}|sk-[A-Za-z0-9]{40,100}|sgamp_(?:user|sa)_\w{20,200}|(?:key|crsr)_[0-9a-f]{64}/,
  /(?:AKIA|ASIA)(?![A-Z0-9]{9}EXAMPLE)[A-Z0-9]{16}(?![A-Z0-9])|AIza[\w-]{35}/,
  /(?:xox[abeprs]|xapp)-\d[A-Za-z0-9-]{20,200}|hooks\.slack\.com\/services\/T\w+\/B\w+\/\w{20,40}|discord(?:app)?\.com\/api\/webhooks\/\d+\/[\w-]{60,80}/,
  /handrail-team-[0-9a-f]{70}|npm_[A-Za-z0-9]{36}|pypi-AgE[\w-]{50,400}|hf_[A-Za-z0-9]{34}|[sr]k_live_[A-Za-z0-9]{20,200}/,
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:[A-Za-z0-9+/=\s:,]|-(?!-)|\\[nr]){40,16000}/,
];

const TOKENS = new RegExp(
  `(?<=^|[^A-Za-z0-9]|\\\\[nrt]|\\[[\\d;]{0,9}m)(?:${TOKEN_FORMS.map(({ source }) => source).join('|')})`,
  'g',
);
// Looking for a prefix first is many times faster than trying every form at every place.
const MAY_HOLD_TOKEN =
  /gh[pousr]_|github_pat_|glpat-|sk-|sgamp_|key_|crsr_|A[KS]IA|AIza|xox|xapp-|hooks\.slack|api\/webhooks|npm_|pypi-|hf_|k_live_|handrail-team-|PRIVATE KEY/;

/** Code and tests hold harmless examples of these, so they are redacted but stop no commit. */
const URL_PASSWORD = /(:\/\/[^\s/:@"\\]{0,100}:)[^\s/@"\\]{3,200}@/g;
const JSON_WEB_TOKEN = /eyJ[\w-]{10,2000}\.eyJ[\w-]{10,8000}\.[\w-]{10,2000}/g;

const SECRET_NAME = /(?:KEY|TOKEN|SECRET|PASS(?:WORD|WD|PHRASE)?|CREDENTIALS?|WEBHOOK|HEADERS|(?:^|_)AUTH)(?:_|$)/i;

export function hasSecretName(name: string): boolean {
  return SECRET_NAME.test(name);
}

/** The values of variables, less those so ordinary ("3000", "production") that hiding them would garble every log. */
export function secretsIn(variables: Variables): Secret[] {
  return Object.entries(variables).flatMap(([name, whole = '']) => {
    const password = /:\/\/[^/:@]*:([^/@]{8,})@/.exec(whole)?.[1] ?? [];
    const isWorthHiding = (value: string) =>
      hasSecretName(name)
        ? value.length >= 6 && !/^\d{6,7}$/.test(value)
        : value.length >= 8 && !/^(?:[A-Za-z]{8,12}|\d+)$/.test(value);
    const values = [whole.split('\n').map((line) => line.trim()), password].flat();
    return values.filter(isWorthHiding).map((value): Secret => [name, value]);
  });
}

export function redact(text: string, secrets: readonly Secret[] = []): string {
  let result = text;
  for (const [name, value] of secrets.toSorted((a, b) => b[1].length - a[1].length)) {
    for (const form of new Set([value, JSON.stringify(value).slice(1, -1)]))
      result = result.replaceAll(form, `[redacted ${name}]`);
  }
  if (MAY_HOLD_TOKEN.test(result)) result = result.replace(TOKENS, withoutToken);
  return result.replace(URL_PASSWORD, '$1[redacted]@').replace(JSON_WEB_TOKEN, '[redacted]');
}

/** Whether a value must stay out of prompts and commits too. An address or a path that was passed through need not. */
export function isPrivate([name, value]: Secret): boolean {
  if (/^(?:\w+:\/\/|\/)/.test(value) && !/WEBHOOK/i.test(name))
    return /[?&](?:\w*(?:key|token|secret|password))=/i.test(value);
  return value.length >= 10 && (hasSecretName(name) || /^(?=.*\d)(?=.*[A-Za-z])[^/:\s]{16,}$/.test(value));
}

/** Where `text` holds a secret that must not be published. */
export function findSecrets(text: string, secrets: readonly Secret[]): { index: number; what: string }[] {
  return [
    ...secrets.filter(isPrivate).map(([name, value]) => ({ index: text.indexOf(value), what: `the value of ${name}` })),
    ...(MAY_HOLD_TOKEN.test(text) ? [...text.matchAll(TOKENS)] : []).map(({ index }) => ({
      index,
      what: 'a key or token',
    })),
  ].filter(({ index }) => index !== -1);
}

/** In JSON, a token's first letter may be the end of an escape such as \n. */
const withoutToken = (token: string, at: number, text: string) =>
  `${text[at - 1] === '\\' && /^[nr]/.test(token) ? token[0] : ''}[redacted]`;
