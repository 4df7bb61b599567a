import { ProblemError } from '../../shared/problems.ts';
import { nameKey } from '../definitions/catalog.ts';
import { nearest } from '../definitions/nearest.ts';
import { prompt } from '../prompts.ts';
import { blockOf, type Guide } from './guide.ts';
import type { Knowledge } from './knowledge.ts';

const SLASH = /^\s*\/([^\s/]+)(?:\s+([^]*))?$/;
const INLINE_SHELL = /(?<![^\s(：])!`([^`\n]+)`|^```!\n([^]*?)\n```/gm;
const PLACEHOLDER = /\$(?:ARGUMENTS\[(\d+)\]|\{(\w+)\}|(\d(?![\d.,]\d|\d)|[A-Za-z_]\w*))/g;

/** The name after the slash that a message begins with. */
export const slashNameIn = (text: string): string | undefined => SLASH.exec(text)?.[1];

/** What a message of the form `/name arguments` brings with it. One that only begins with a path brings nothing. */
export function invoked(knowledge: Knowledge, text: string): string | undefined {
  const [, name, given = ''] = SLASH.exec(text) ?? [];
  if (name === undefined) return undefined;
  const problem = knowledge.broken.get(nameKey(name));
  if (problem) throw new ProblemError(problem.code, problem.params);
  const guide = knowledge.find(name);
  if (guide?.forUser) return `${prompt('prompts/invoked')}\n${textOf(knowledge, guide, given.trim())}`;
  if (guide) throw new ProblemError('commandNotForUser', { name });
  const names = knowledge.guides.filter(({ forUser }) => forUser).map((each) => each.name);
  const meant = given.trim() ? undefined : nearest(name, names);
  if (meant) throw new ProblemError('commandUnknown', { name, meant });
  return undefined;
}

/** A guide as the model is given it. With no arguments, as when the model loads it, their placeholders stay. */
export function textOf({ sources }: Knowledge, guide: Guide, given?: string): string {
  if (guide.kind === 'rule') return guide.passages.map((passage) => blockOf(guide, passage)).join('\n');
  const { folder, source, barred } = guide;
  const places = { CADRE_HOME: sources.homes.home, CADRE_SKILL_DIR: folder, CLAUDE_SKILL_DIR: folder };
  const blocks = guide.passages.map((passage) => {
    // Cadre runs none of it. The model does, so that it meets the policy as any command would.
    const inert = passage.text.replace(INLINE_SHELL, (_, line?: string, lines?: string) =>
      prompt('prompts/inline-shell', { command: line ?? lines ?? '' }),
    );
    return blockOf(guide, { ...passage, text: filled(inert, guide, places, given) });
  });
  const notes = [
    folder && source !== 'builtin' && prompt('prompts/skill-folder', { folder }),
    barred && prompt('prompts/skill-bars', { tools: [...new Set(barred)].join(', ') }),
  ];
  return [...blocks, ...notes].filter(Boolean).join('\n');
}

/** In one pass, so that nothing in an argument is taken for a placeholder. */
function filled(text: string, guide: Guide, places: Record<string, string | undefined>, given?: string): string {
  const words = [...(given ?? '').matchAll(/"([^"]*)"|“([^”]*)”|'([^']*)'(?!\S)|\S+/g)].map(
    ([bare, ...quoted]) => quoted.find((each) => each !== undefined) ?? bare,
  );
  // Claude Code has counted from 1 and from 0, and the others count from 1.
  const first = /\$0(?![\d.,]\d|\d)/.test(text) ? 0 : 1;
  return text.replace(PLACEHOLDER, (whole, index?: string, braced?: string, bare?: string) => {
    if (braced) return (Object.hasOwn(places, braced) && places[braced]) || whole;
    if (given === undefined) return whole;
    if (bare === 'ARGUMENTS') return given;
    if (index) return words[Number(index)] ?? '';
    // Where no argument answers to it, `$2` is more likely a price or a part of a script.
    if (/^\d$/.test(bare ?? '')) return words[Number(bare) - first] ?? whole;
    const position = guide.argumentNames?.indexOf(bare ?? '') ?? -1;
    return position < 0 ? whole : (words[position] ?? '');
  });
}
