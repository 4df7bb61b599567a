// The members and phases of a Markdown team file, as people write them.
import { stripVTControlCharacters } from 'node:util';

const PHASE = /^(?:phase|stage|阶段|第(?=.{1,5}阶段))\s*[\d０-９一二三四五六七八九十]+\s*(?:阶段)?\s*(.*)$/i;
const MODE = /^(?:[(（[【]([^)）\]】]*)[)）\]】]|(parallel|serial|并行|串行)(?=\s*[:：]))\s*/i;
const SEPARATOR = /^(?:[:：]|[-–—]+\s|[.、](?!\d)|$)\s*/;
const BULLET = /^(?:[-*+>]|\d+[.)])\s+/;
const MEMBER = /^(?:\d+[.、．]\s*)?([^(（]+?)\s*(?:[(（](.*)[)）])?\s*[:：]?$/;
const JOINT = /^(?:[(（][^)）]*[)）]\s*)?(?:([+＋])|[,，、&/]|->|→|and\s|和|与)\s*(?:and\s+)?/i;

export interface Member {
  name: string;
  title?: string;
  lines: string[];
  line: number;
}

interface WrittenPhase {
  mode: string;
  rest: string;
  line: number;
}

/** Without the emphasis, bullets and code marks that people dress a line in. The stars of `src/**` stay. */
const undressed = (line: string): string =>
  line
    .replace(/(?<![/*])\*\*(?![\s/])(.+?)(?<![\s/])\*\*/g, '$1')
    .replaceAll('`', '')
    .replaceAll('\u00A0', ' ')
    .trim()
    .replace(BULLET, '')
    .replace(/\s+#+$/, '');

/** A sentence such as "Phase 2 must end by May" is none. */
function phaseIn(content: string): Omit<WrittenPhase, 'line'> | undefined {
  const [, after] = PHASE.exec(content) ?? [];
  if (after === undefined) return undefined;
  const [marked = '', bracketed, bare] = MODE.exec(after) ?? [];
  const rest = after.slice(marked.length);
  if (!marked && !SEPARATOR.test(rest)) return undefined;
  return { mode: (bracketed ?? bare ?? '').trim(), rest: rest.replace(SEPARATOR, '') };
}

export function outline(text: string): { name?: string; members: Member[]; phases: WrittenPhase[] } {
  const found: ReturnType<typeof outline> = { members: [], phases: [] };
  let member: Member | undefined;
  /** A phase whose members are on the lines below it. */
  let open: WrittenPhase | undefined;
  let fenced = false;
  const lines = stripVTControlCharacters(text)
    .replace(/<!--[^]*?-->/g, (comment) => comment.replace(/[^\r\n]/g, ''))
    .split(/\r\n?|\n/);
  for (const [index, written] of lines.entries()) {
    const line = index + 1;
    const isFence = /^\s*(```|~~~)/.test(written);
    if (isFence) fenced = !fenced;
    const [, marks = '', heading] = (!fenced && /^\s*(#{1,6})\s*(.*)/.exec(written)) || [];
    const content = isFence ? '' : undressed(heading ?? written);
    const phase = phaseIn(content);
    if (phase || (marks && marks.length <= 3)) [member, open] = [undefined, undefined];
    if (phase) {
      found.phases.push({ ...phase, line });
      if (!phase.rest) open = found.phases.at(-1);
    } else if (marks === '#') found.name ??= content;
    else if (marks === '###' && content) {
      const [, name = content, title] = MEMBER.exec(content) ?? [];
      found.members.push((member = { name, title, lines: [], line }));
    } else if (/[\p{L}\p{N}]/u.test(content)) {
      member?.lines.push(content);
      if (open) open.rest += `${open.rest && '; '}${content}`;
    }
  }
  return found;
}

const memberAt = (text: string, members: Member[]): Member | undefined =>
  members
    .filter(
      ({ name }) => text.toLowerCase().startsWith(name.toLowerCase()) && !/^[\w'’-]/.test(text.slice(name.length)),
    )
    .toSorted((a, b) => b.name.length - a.name.length)[0];

/** The members of a phase's line, and its free text. */
export function splitPhase(
  rest: string,
  members: Member[],
): { members: Member[]; words: string } | { unknown: string } {
  const member = memberAt(rest, members);
  if (!member) return { unknown: rest.split(/[\s+＋]/)[0] ?? '' };
  const after = rest.slice(member.name.length).trim();
  const [joint, plus] = JOINT.exec(after) ?? [];
  const next = after.slice(joint?.length);
  if (plus || (joint && memberAt(next, members))) {
    const others = splitPhase(next, members);
    return 'unknown' in others ? others : { ...others, members: [member, ...others.members] };
  }
  // Each may have words of its own: "api builds the API + web builds the page".
  const later = after.split(/[+＋;；]\s*/).slice(1);
  const others = later.flatMap((clause) => memberAt(clause, members) ?? []).filter((other) => other !== member);
  if (others.length > 0) return { members: [member, ...new Set(others)], words: rest };
  return { members: [member], words: after.replace(/^[-–—:：,，]\s*/, '') };
}
