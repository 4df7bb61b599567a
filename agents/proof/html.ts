import { readFileSync } from 'node:fs';
import type { Engine, RunSummary } from '../../shared/engine-api.ts';
import type { ImageRef } from '../../shared/messages.ts';
import { describeCheck, describeConsole, describeTally, sayWith } from '../../shared/page-words.ts';
import type { Check, ProofPage, TurnProof } from '../../shared/proof.ts';
import type { Language } from '../../shared/settings.ts';
import { createTranslator } from '../../shared/translate.ts';
import { resourcePath } from '../paths.ts';

const POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";
const MARKS = { passed: '✓', failed: '✗', none: '?' };

type Part = string | false | { source: string } | Part[];

function sourceOf(part: Part): string {
  if (Array.isArray(part)) return part.map(sourceOf).join('');
  if (typeof part === 'object') return part.source;
  return (part || '').replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** Every text that is put into it is escaped. */
const markup = (strings: TemplateStringsArray, ...parts: Part[]): { source: string } => ({
  source: String.raw({ raw: strings }, ...parts.map(sourceOf)),
});

/** A page with no script, no link and no request. */
export function proofAsHtml(
  run: RunSummary,
  turns: TurnProof[],
  language: Language,
  readImage: Engine['readImage'],
): string {
  const say = sayWith(createTranslator(language));
  const time = new Intl.DateTimeFormat(language, { dateStyle: 'medium', timeStyle: 'long' });
  const output = (text: string): Part => text !== '' && markup`<pre>${text}</pre>`;

  function check(each: Check): Part {
    const { title, facts } = describeCheck(each, say);
    return markup`<li>
<span class="mark ${each.outdated ? 'faint' : each.verdict}" role="img" aria-label="${say(`check.${each.verdict}`)}">${MARKS[each.verdict]}</span>
${each.kind === 'command' ? markup`<code>${title}</code>` : title}
${each.help.map((help) => markup`<span class="tag">${say(`with.${help}`)}</span>`)}
<p class="faint">${facts.join(' · ')}</p>${output(each.output)}</li>`;
  }

  function image({ id }: ImageRef, alt: string): Part {
    const picture = readImage(id);
    if (!picture) return false;
    return markup`<img alt="${alt}" src="data:${picture.mediaType};base64,${Buffer.from(picture.bytes).toString('base64')}">`;
  }

  function page(each: ProofPage): Part {
    const { title, url, agent, outdated, consoleErrors, images } = each;
    return markup`<li><b>${title || url}</b>
<p class="faint">${[title && url, agent, outdated && say('proof.outdated')].filter(Boolean).join(' · ')}</p>
<p class="${consoleErrors.length > 0 ? 'failed' : 'passed'}">${describeConsole(each, say)}</p>
${output(consoleErrors.join('\n'))}${images.map((shot) => image(shot, title || url))}</li>`;
  }

  function turn(each: TurnProof): Part {
    const { asked, at, verdict = 'working', help, checks, pages } = each;
    return markup`<section><h2>${asked}</h2>
<p><b class="${verdict}">${say(`verdict.${verdict}`)}</b>
<span class="faint">${[describeTally(each, say), time.format(at)].filter(Boolean).join(' · ')}</span></p>
${help.map((kind) => markup`<p class="help">${say(`needed.${kind}`)}</p>`)}
${checks.length > 0 && markup`<h3>${say('proof.checks')}</h3><ul>${checks.map(check)}</ul>`}
${pages.length > 0 && markup`<h3>${say('proof.pages')}</h3><ul>${pages.map(page)}</ul>`}</section>`;
  }

  const title = say('proof.title', { title: run.title });
  return markup`<!doctype html>
<html lang="${language}">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width">
<title>${title}</title>
<style>${{ source: readFileSync(resourcePath('proof.css'), 'utf8') }}</style>
<h1>${title}</h1>
<p class="faint">${say('proof.lead')}</p>
${turns.length > 0 ? turns.map(turn) : markup`<section>${say('proof.nothing')}</section>`}
</html>
`.source;
}
