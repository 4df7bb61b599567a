import { type Request, subjectOf } from '../../shared/requests.ts';
import { reveal } from '../../shared/reveal.ts';
import { say, translator } from '../texts.ts';

/** What is asked, as a sentence about `agent` and the thing itself. */
export function requestInWords(request: Request, agent: string): { title: string; subject: string } {
  const wants = (key: string): string => translator.t(`wants.${key}`, { agent });
  switch (request.kind) {
    case 'approval':
      return {
        title: wants(request.reason === 'unsandboxed' ? request.reason : request.access.kind),
        subject: reveal(subjectOf(request.access)),
      };
    case 'question':
      return { title: wants('answer'), subject: reveal(request.question) };
    case 'creation':
      return { title: wants(request.team ? 'newTeam' : 'newAgent'), subject: '' };
    case 'limit':
      return { title: say('tray.atLimit', { name: agent }), subject: '' };
  }
}

export function clipped(text: string, length: number): string {
  const characters = Array.from(text.replace(/\s+/g, ' ').slice(0, 2 * length + 2));
  return characters.length > length ? `${characters.slice(0, length).join('')}…` : characters.join('');
}
