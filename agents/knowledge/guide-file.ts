import { basename, dirname } from 'node:path';
import { z } from 'zod';
import { fieldKey, KNOWN_KEYS } from '../../shared/agent-keys.ts';
import { TOOL_NAMES } from '../../shared/agent.ts';
import type { Finding } from '../../shared/findings.ts';
import { type Problem, problemOf } from '../../shared/problems.ts';
import { CLAUDE, deniedBy } from '../definitions/imports/tool-tables.ts';
import { readFrontMatter } from '../definitions/syntax/front-matter.ts';
import { type Parsed, START, Unreadable } from '../definitions/syntax/parsed.ts';
import { isMcpName, KNOWN_TOOLS } from '../definitions/tool-names.ts';
import { flag, list, oneOf, toolList, words } from '../definitions/values.ts';
import { globMatcher } from '../files/globs.ts';
import type { Guide } from './guide.ts';
import type { GuidePlace } from './places.ts';

const OWN_KEYS = 'paths globs glob applyTo alwaysApply trigger arguments when_to_use license compatibility agent';
const KEYS = new Set([...KNOWN_KEYS, ...OWN_KEYS.split(' ').map(fieldKey)]);
const LONGEST_NAME = 64;
const LONGEST_DESCRIPTION = 1024;
const MOST_ALTERNATIVES = 100;
const TRIGGERS = { always_on: 'always', glob: 'globs', model_decision: 'model', manual: 'manual' } as const;

const globList = list.pipe(z.array(z.string().max(500, 'a pattern is too long')));

// Cursor writes its globs bare, and YAML takes one that begins with a brace for a map.
const BRACED_GLOB = /(?<=^globs: *)\{.*/m;
const quoted = (text: string): string => JSON.stringify(text);

type Kind = Exclude<Guide['kind'], 'instructions'>;

export interface GuideFile {
  /** Absent when there is an error. */
  guide?: Omit<Guide, 'passages'>;
  name: string;
  body: string;
  findings: Finding[];
}

/** The fields of one file, with what is wrong in them. A key may be written in any case, and with `-` or `_`. */
class Header {
  readonly findings: Finding[] = [];
  readonly file: string;
  readonly #parsed: Parsed;

  constructor(file: string, parsed: Parsed) {
    this.file = file;
    this.#parsed = parsed;
  }

  /** A field that decides what an agent may do, or when the text applies, is never passed over. */
  get<T>(name: string, schema: z.ZodType<T>, severity: Finding['severity'] = 'error'): T | undefined {
    const value = this.#parsed.data[this.#keyOf(name)] ?? '';
    if (value === '') return undefined;
    const read = schema.safeParse(value);
    const detail = value instanceof Unreadable ? value.detail : read.error?.issues[0]?.message;
    if (detail) this.note(name, severity, 'guideFieldBroken', { field: name, detail });
    return read.data;
  }

  note(name: string, severity: Finding['severity'], code: Problem['code'], params?: Problem['params']): void {
    const { file } = this;
    const path = [this.#keyOf(name)];
    this.findings.push({
      file,
      ...this.#parsed.locate(path),
      path,
      severity,
      problem: { code, params: { file, ...params } },
    });
  }

  #keyOf(name: string): string {
    return Object.keys(this.#parsed.data).find((key) => fieldKey(key) === fieldKey(name)) ?? name;
  }
}

/** A slash command ends at the first space. */
const asName = (text: string): string =>
  Array.from(text.trim().replace(/[\s/]+/g, '-'))
    .slice(0, LONGEST_NAME)
    .join('');

/** A rule, skill or command, from its file's text. It never throws. */
export function readGuideFile(
  place: Pick<GuidePlace, 'tool' | 'source'>,
  kind: Kind,
  file: string,
  text: string,
): GuideFile {
  const stem =
    kind === 'skill' ? basename(dirname(file)) : basename(file).replace(/(\.(instructions|prompt))?\.mdc?$/i, '');
  let parsed: Parsed = { data: {}, locate: () => START, body: text.trim() };
  try {
    if (/^\s*-{3,}[^\S\n]*\n/.test(text)) parsed = readFrontMatter(file, text.replace(BRACED_GLOB, quoted), KEYS);
  } catch (error) {
    const { line = 1, detail = '' } = problemOf(error).params ?? {};
    const problem: Problem = { code: 'guideBroken', params: { file, line, detail } };
    return {
      name: asName(stem),
      body: '',
      findings: [{ file, line: Number(line), column: 1, path: [], severity: 'error', problem }],
    };
  }
  const header = new Header(file, parsed);
  const { body = '' } = parsed;
  const name = asName((kind === 'skill' && header.get('name', words, 'warning')) || stem);
  const written = ['description', 'when_to_use'].flatMap((key) => header.get(key, words, 'warning') || []).join(' ');
  if (kind === 'skill' && !written) header.note('description', 'warning', 'skillUndescribed');
  const description = (written || /[^\s#].*/.exec(body)?.[0] || '').slice(0, LONGEST_DESCRIPTION).toWellFormed();
  const own = kind === 'rule' ? ruleFields(header, place.tool, written !== '') : skillFields(header, kind);
  const guide = { kind, name, description, file, source: place.source, ...own };
  const { findings } = header;
  return { name, body, findings, guide: findings.some(({ severity }) => severity === 'error') ? undefined : guide };
}

type OwnFields = Omit<Guide, 'kind' | 'name' | 'description' | 'file' | 'source' | 'passages'>;

function ruleFields(header: Header, tool: string, isDescribed: boolean): OwnFields {
  const globs = ['paths', 'globs', 'glob', 'applyTo'].flatMap((key) => header.get(key, globList) ?? []);
  const trigger = header.get('trigger', oneOf(Object.keys(TRIGGERS) as (keyof typeof TRIGGERS)[]));
  const always = header.get('alwaysApply', flag);
  // With nothing to go by, Cursor and Copilot wait to be asked, and the others always load a rule.
  const bare = always === false || tool === 'cursor' || tool === 'github' ? 'manual' : 'always';
  const implied = globs.length > 0 ? 'globs' : isDescribed && tool !== 'claude' ? 'model' : bare;
  const apply = trigger ? TRIGGERS[trigger] : always ? 'always' : implied;
  if (apply === 'globs' && globs.length === 0) header.note('trigger', 'warning', 'ruleWithoutPaths');
  return {
    apply,
    forUser: apply !== 'always',
    forModel: apply === 'model' || apply === 'globs',
    ...(apply === 'globs' && { globs, covers: coverage(globs) }),
  };
}

/** Within braces `**` is no longer any depth, and one choice's slash would anchor the others. */
function alternativesOf(glob: string, room = MOST_ALTERNATIVES): string[] {
  const [, before = '', choices = '', after = ''] = /^(.*?)\{([^{}]*,[^{}]*)\}(.*)$/.exec(glob) ?? [];
  const each = choices.split(',');
  if (!choices || each.length > room) return [glob];
  return each.flatMap((choice) => alternativesOf(before + choice.trim() + after, room / each.length));
}

/** As in a .gitignore, a folder stands for all that is in it, and `!` leaves something out. */
function coverage(globs: string[]): Guide['covers'] {
  const matchersOf = (some: string[]): ((path: string) => boolean)[] =>
    some
      .flatMap((glob) => alternativesOf(glob))
      .map((glob) => glob.replace(/^!?\/?/, '').replace(/\/$/, ''))
      .flatMap((glob) =>
        glob ? [globMatcher(glob), globMatcher(glob.includes('/') ? `${glob}/**` : `**/${glob}/**`)] : [],
      );
  let matchers: Record<'taken' | 'left', ReturnType<typeof matchersOf>> | undefined;
  return (path) => {
    matchers ??= {
      taken: matchersOf(globs.filter((glob) => !glob.startsWith('!'))),
      left: matchersOf(globs.filter((glob) => glob.startsWith('!'))),
    };
    return matchers.taken.some((matches) => matches(path)) && !matchers.left.some((matches) => matches(path));
  };
}

/** `allowed-tools` is not read: it could only spare an approval, which no such file may do. */
function skillFields(header: Header, kind: Kind): OwnFields {
  const forModel = header.get('disable-model-invocation', flag) !== true;
  const barred = (header.get('disallowed-tools', toolList) ?? []).flatMap((entry) => toolsBarredBy(entry, header));
  // YAML takes a hint such as `[message]` for a list.
  const hint = words.or(list.transform((entries) => `[${entries.join(', ')}]`));
  return {
    apply: forModel && kind === 'skill' ? 'model' : 'manual',
    forModel,
    forUser: header.get('user-invocable', flag, 'warning') !== false,
    argumentHint: header.get('argument-hint', hint, 'warning'),
    argumentNames: header.get('arguments', toolList, 'warning'),
    barred: barred.length > 0 ? barred : undefined,
  };
}

function toolsBarredBy(entry: string, header: Header): readonly string[] {
  const name = entry.replace(/\(.*/s, '').toLowerCase();
  if (name === '*') return TOOL_NAMES;
  const tools = [...deniedBy(name, CLAUDE), ...(KNOWN_TOOLS.includes(name) ? [name] : [])];
  if (tools.length === 0 && isMcpName(name)) tools.push('mcp');
  if (tools.length === 0 && !CLAUDE.has(name))
    header.note('disallowed-tools', 'warning', 'skillToolUnknown', { entry });
  else if (/\((?!\*\))/.test(entry)) header.note('disallowed-tools', 'warning', 'skillToolLimited', { entry });
  return tools.includes('bash') ? [...tools, 'process'] : tools;
}
