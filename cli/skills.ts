import { styleText } from 'node:util';
import { aboutGuide, GUIDE_KINDS, type GuideEntry } from '../shared/knowledge.ts';
import { withEngine } from './with-engine.ts';
import { complain, inert, type Words } from './words.ts';

export function listSkills({ cwd = '.', json }: { cwd?: string; json?: true }): Promise<number> {
  return withEngine(async (engine, words) => {
    const { guides, findings } = await engine.listGuides(cwd, true);
    for (const { problem } of findings) complain(words.problem(problem));
    if (json) return [JSON.stringify(guides, null, 2)];
    return GUIDE_KINDS.flatMap((kind) => {
      const own = guides.filter((guide) => guide.kind === kind);
      const heading = styleText('underline', words.ofContext(`kind.${kind}`));
      return own.length > 0 ? [heading, ...own.map((guide) => asText(guide, words))] : [];
    });
  });
}

function asText(guide: GuideEntry, words: Words): string {
  const { name, file, source, apply, globs = [], forUser, overriddenBy } = guide;
  const when = overriddenBy
    ? words.ofContext('overridden', { file: overriddenBy })
    : words.ofContext(`apply.${apply}`, { globs: globs.join(', ') });
  const about = aboutGuide(guide, words.language).replace(/\s+/g, ' ').slice(0, 200);
  const where = source === 'builtin' ? words.say('builtin') : file;
  const title = `  ${styleText('bold', inert(forUser ? `/${name}` : name))}  ${styleText('dim', inert(`${when} · ${where}`))}`;
  return about ? `${title}\n    ${inert(about)}` : title;
}
