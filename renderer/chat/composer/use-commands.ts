import { aboutGuide } from '../../../shared/knowledge.ts';
import { useApp } from '../../state/app.ts';
import { call } from '../../state/main-process.ts';
import { useLoaded } from '../../state/use-loaded.ts';
import { type Match, MOST_SHOWN } from './use-matches.ts';

/** The skills, commands and rules that `/query` may mean, best first. They are read anew each time a slash is typed. */
export function useCommands(query: string | undefined): Match[] {
  const workspace = useApp((app) => app.workspace);
  const language = useApp((app) => app.preferences.spoken);
  const folder = query === undefined ? undefined : workspace;
  const { loaded } = useLoaded(folder ?? null, async () =>
    folder ? (await call('listGuides', folder, false)).guides : [],
  );
  const typed = query?.toLowerCase() ?? '';
  // The start of a Latin word only, so that `/tmp` does not find `smtp-mail`.
  const inWords = new RegExp(`(^|[^a-z])${RegExp.escape(typed)}`, 'i');
  return (loaded?.value ?? [])
    .filter(({ forUser, overriddenBy }) => forUser && !overriddenBy)
    .map((guide) => {
      const name = guide.name.toLowerCase();
      const description = aboutGuide(guide, language);
      const rank = [name === typed, name.startsWith(typed), inWords.test(name), inWords.test(description)].indexOf(
        true,
      );
      return { name: guide.name, description, hint: guide.argumentHint, rank, isRule: guide.kind === 'rule' };
    })
    .filter(({ rank }) => rank >= 0)
    .toSorted((a, b) => a.rank - b.rank || Number(a.isRule) - Number(b.isRule) || a.name.localeCompare(b.name))
    .slice(0, MOST_SHOWN);
}
