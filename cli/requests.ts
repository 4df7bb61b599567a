import { abilitiesInWords } from '../shared/abilities.ts';
import { summarizeCall } from '../shared/calls.ts';
import { type Answer, type CreationRequest, type Request, subjectOf } from '../shared/requests.ts';
import type { ToolItem } from '../shared/run-view.ts';
import { paint } from './terminal.ts';
import { inert, type Words } from './words.ts';

export const indented = (text: string): string[] => inert(text).replace(/^/gm, '  ').split('\n');

/** Never clipped: a person must see the whole of what they allow. */
export function requestLines(
  request: Request,
  { agent, item, workspace }: { agent: string; item?: ToolItem; workspace: string },
  words: Words,
): string[] {
  const heading = (text: string): string => paint('yellow', `? ${inert(text)}`);
  if (request.kind === 'limit') return [heading(words.say(`limit.${request.limit}`, { amount: request.amount }))];
  if (request.kind === 'question')
    return [heading(request.question), ...request.options.map((option, index) => `  ${index + 1}. ${inert(option)}`)];

  if (request.kind === 'creation')
    return [
      heading(words.say(request.team?.job ? 'wantsToRun' : 'wantsToCreate', { agent })),
      ...creationLines(request, words),
    ];

  const { access, reason, detail = '' } = request;
  // A call that typed a password may have led to the host.
  const isOnBehalf = item && ['host', 'port', 'device'].includes(access.kind) && item.call.name !== 'browser';
  const context = access.kind === 'write' ? item?.call.arguments : isOnBehalf && summarizeCall(item.call, workspace);
  return [
    heading(words.say(`wants.${access.kind}` as 'wants.read', { agent })),
    ...indented(subjectOf(access)),
    ...(context ? indented(context) : []),
    paint('dim', `  ${inert(words.say(`reason.${reason}`, { detail }))}`),
  ];
}

function creationLines({ agents, team }: CreationRequest, { language }: Words): string[] {
  const files = [...(team ? [team] : []), ...agents].flatMap(({ name, file, text }) => [
    paint('bold', `  ${inert(file ?? name)}`),
    ...indented(text).map((line) => `  ${line}`),
  ]);
  const rights = agents.flatMap(({ name, abilities }) =>
    abilitiesInWords(abilities, language).flatMap(({ heading, lines }) =>
      indented(`${name} · ${heading}: ${lines.join('; ')}`),
    ),
  );
  return [...files, ...rights, ...(team?.job ? indented(`> ${team.job}`) : [])];
}

export function requestPrompt(request: Request, words: Words): string {
  if (request.kind === 'question') return words.say('answerPrompt');
  if (request.kind === 'limit') return words.say('limitPrompt');
  return words.say(request.kind === 'approval' && request.canRemember ? 'approvalPrompt' : 'approvalOncePrompt');
}

/** Anything but a plain yes refuses, with what was typed as advice. */
export function answerFrom(line: string, request: Request): Answer {
  const typed = line.trim();
  const plain = typed.normalize('NFKC').replace(/[.!。]$/, '');
  if (request.kind === 'question') {
    const text = (/^\d+$/.test(plain) && request.options[Number(plain) - 1]) || typed;
    return text ? { kind: 'reply', text } : { kind: 'refuse' };
  }
  if (/^(y|yes|是的?|好的?|允许|可以)$/i.test(plain)) return { kind: 'allow', scope: 'once' };
  if (/^(a|always|总是|始终)$/i.test(plain) && request.kind === 'approval' && request.canRemember)
    return { kind: 'allow', scope: 'always' };
  return { kind: 'refuse', advice: /^(n|no|否|不|)$/i.test(plain) ? undefined : typed };
}
