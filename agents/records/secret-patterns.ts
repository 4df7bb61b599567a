// Secrets that give themselves away by their shape, or by the name that they stand under.
import { soundsSecret } from '../../shared/secret-names.ts';
import { isDistinctive } from '../browser/passwords.ts';

const SHAPES = [
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,10}-----[^]*?(?:-----END [A-Z ]{1,40}-----|$)/g,
  /(?<![\w-])(?:[sr]k|pk_live|gh[pousr]|github_pat|glpat|xox[a-z]|npm|hf|pypi|whsec)[-_](?=[\w-]{0,200}\d)[\w-]{16,}/g,
  /\b(?:(?:AKIA|ASIA|LTAI)[A-Za-z\d]{12,}|AIza[\w-]{30,})/g,
  /(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/g,
  /(?<=\b(?:Bearer|Basic) )(?=[\w.~+/=-]{0,200}[\d=])[\w.~+/=-]{12,}/g,
  /(?<=:\/\/[^\s/:@]{0,100}:)[^\s/"']{1,200}(?=@)/g,
  /(?<=\bhttps?:\/\/)[\w-]{20,200}(?=@)/g,
  /(?<=hooks\.slack\.com\/services\/|\/api\/webhooks\/|\/bot\/v2\/hook\/)[\w/-]{20,}/g,
  /(?<="auth": ?")[A-Za-z\d+/]{12,}=*/g,
  /(?<=\b(?:(?:mysql\w{0,6}|mariadb)\b[^\n]{0,200} -p|sshpass -p ?)["']?)[^\s"']+/g,
  /(?<=\bcurl\b[^\n]{0,300} (?:-u|--user) ?["']?[^\s:"']{1,100}:)[^\s"']+/g,
  /(?<=\b(?:set-)?cookie: ?)[^\s=]{1,100}=[^\n"']{8,}/gi,
];

const VALUE = String.raw`(?:"([^"\n]{1,500}?)\\?"|'([^'\n]{1,500})'|([^\s"'&,;<>，。；]{1,500}))`;
const NAME = String.raw`(?<![\w-])([\w-]{1,60})(?:\\?["']\]?)?`;
const JOINT = String.raw`[ \t]{0,40}(?:: \w{1,20} =|:=|=>|[=:])[ \t]{0,4}\\?|\s{1,40}value[=:] ?`;
// The value is only looked ahead at, since it may hold further names, as an address does.
const NAMED = [
  // A line of an environment file, whose value may hold any sign.
  /(?<![\w?&;-])([A-Z][A-Z\d_]{1,60})(?=(=)()()([^\s"']{1,500})$)/gm,
  new RegExp(String.raw`${NAME}(?=(${JOINT})${VALUE})`, 'g'),
  new RegExp(String.raw`\bdefine\( ?["']${NAME}(?=(, ?)${VALUE})`, 'g'),
  /<([\w.-]{1,60})(?=(>)()()([^\s<]{1,500})<\/)/g,
  new RegExp(String.raw`(--[\w-]{1,60}|\bpass(?:word|phrase)|\btoken|(?<=\bENV )\w{1,60})(?=( is | )${VALUE})`, 'gi'),
  new RegExp(String.raw`(密码|口令|密钥|令牌)(?=([是为：: ]{0,3})(?:()()([!-~]{1,200})))`, 'g'),
];
const TYPE = /^(str|string|bytes|int|number|bool|boolean|any|unknown|none|required|optional|read|write)$/;
const LONG_RUNS = [/[A-Za-z\d+/]{40,}/g, /[\w-]{32,}/g];

export const isSecretName = (name: string): boolean =>
  !/tokens|tokeniz|window/i.test(name) &&
  (soundsSecret(name.replaceAll('_', ' ')) ||
    /[_-](key|auth|credentials?)$|^(authorization|sig|signature)$/i.test(name));

/** A word or a name has long stretches of one kind of character, and a hash has no capitals. */
function looksRandom(run: string): boolean {
  const changes = run.match(/[a-z]+|[A-Z]+|\d+/g)?.length ?? 0;
  return changes > run.length * 0.42 && [/[a-z]/, /[A-Z]/, /\d/].every((kind) => kind.test(run));
}

/** In `token = getToken()` and `password: string` the value is code. A quoted one, or one in `NAME=value`, is not. */
function isLiteral(value: string, isQuoted: boolean, joint: string, endsLine: boolean): boolean {
  if (/^(\$[{(A-Z_]|\{\{|\[hidden|(true|false|null|undefined)$)/.test(value)) return false;
  if (joint === '=' || joint === '>' || (isQuoted && /[=:]/.test(joint))) return true;
  // As in YAML.
  if (endsLine && joint.endsWith(': ') && /^[a-z]+$/.test(value)) return !TYPE.test(value) && !soundsSecret(value);
  return isDistinctive(value) && (isQuoted || /[\d!@#%*]/.test(value)) && !/[(]/.test(value);
}

/** `text` with each secret replaced by what `hide` gives for it. */
export function replaceSecrets(text: string, hide: (secret: string) => string): string {
  let clean = SHAPES.reduce((rest, shape) => rest.replace(shape, hide), text);
  for (const pattern of NAMED) {
    const parts: string[] = [];
    let done = 0;
    for (const { 0: whole, 1: name = '', 2: joint = '', 3: double, 4: single, 5: bare, index } of clean.matchAll(
      pattern,
    )) {
      const value = double || single || bare || '';
      const at = index + whole.length + joint.length + (bare ? 0 : 1);
      const endsLine = /^[\r\n]?$/.test(clean.charAt(at + value.length));
      if (index < done || !isSecretName(name) || !isLiteral(value, !bare, joint, endsLine)) continue;
      parts.push(clean.slice(done, at), hide(value));
      done = at + value.length;
    }
    clean = parts.join('') + clean.slice(done);
  }
  return LONG_RUNS.reduce((rest, shape) => rest.replace(shape, (run) => (looksRandom(run) ? hide(run) : run)), clean);
}
