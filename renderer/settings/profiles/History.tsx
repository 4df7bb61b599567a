import { type ReactNode, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { problemOf } from '../../../shared/problems.ts';
import { isHandEdit, type Version } from '../../../shared/profiles/api.ts';
import { describeAction, describeTime } from '../../../shared/profiles/words.ts';
import { useApp } from '../../state/app.ts';
import { call } from '../../state/main-process.ts';
import { changeProfiles, useProfiles } from '../../state/profiles.ts';
import { useProfileWords } from '../../state/texts.ts';
import { useLoaded } from '../../state/use-loaded.ts';
import { Button } from '../../ui/Button.tsx';
import { Hint, Section, Tag } from '../../ui/Page.tsx';
import { ProblemNote, Warning } from '../../ui/ProblemNote.tsx';
import { Compare } from './Compare.tsx';
import { Lead } from './Lead.tsx';

const FIRST_SHOWN = 12;

export function History({ showsProfiles }: { showsProfiles: boolean }): ReactNode {
  const say = useProfileWords();
  const { i18n } = useTranslation();
  const revision = useProfiles((state) => state.revision);
  const workspace = useApp((app) => app.workspace);
  const { loaded, problem } = useLoaded('versions', () => call('listVersions'), revision);
  const [isWhole, setWhole] = useState(false);
  const [open, setOpen] = useState<{ version: Version; edited?: string }>();
  const [news, setNews] = useState<'rolledBack' | 'sameAsToday'>();
  const versions = loaded?.value ?? [];
  const short = (path: string): string =>
    workspace && path.startsWith(workspace) && /[/\\]/.test(path.charAt(workspace.length))
      ? path.slice(workspace.length + 1)
      : path;

  async function rollBack(version: Version, overwrite: boolean): Promise<void> {
    setOpen(undefined);
    try {
      const isDue = (await call('compareVersion', version.id)).length > 0;
      await changeProfiles(call('rollBack', version.id, { overwrite }));
      setNews(isDue ? 'rolledBack' : 'sameAsToday');
    } catch (error) {
      const refusal = problemOf(error);
      if (!isHandEdit(refusal)) throw error;
      setOpen({ version, edited: String(refusal.params?.['files']) });
    }
  }

  return (
    <Section title={say('history')}>
      <div role="status">
        <Lead text={say(news ?? 'historyLead')} />
      </div>
      {problem && <ProblemNote problem={problem} />}
      {loaded && versions.length === 0 && (
        <div>
          <Hint>{say('noVersions')}</Hint>
        </div>
      )}
      <ul aria-label={say('history')} className="divide-y empty:hidden">
        {versions.slice(0, isWhole ? undefined : FIRST_SHOWN).map((version) => (
          <li key={version.id} className="flex items-center gap-2 px-4 py-2">
            <div className="min-w-0 flex-1">
              <p className="truncate" title={version.paths.join('\n')}>
                <span className="font-medium">{describeAction(version, say)}</span>{' '}
                {version.paths.map(short).join(', ')}
              </p>
              <p className="flex items-center gap-2 text-xs text-faint">
                {describeTime(version.at, i18n.language)}
                {showsProfiles && version.profile && <Tag>{version.profile}</Tag>}
              </p>
            </div>
            <Button look="quiet" onClick={() => setOpen({ version })}>
              {say('compare')}
            </Button>
            <Button title={say('rollBackHint')} onClick={() => void rollBack(version, false)}>
              {say('rollBack')}
            </Button>
          </li>
        ))}
      </ul>
      {!isWhole && versions.length > FIRST_SHOWN && (
        <Button look="quiet" className="w-full" onClick={() => setWhole(true)}>
          {say('showAll', { all: versions.length })}
        </Button>
      )}
      {open && (
        <Compare
          title={say('compareVersion')}
          subject={open.version.id}
          load={() => call('compareVersion', open.version.id)}
          onClose={() => setOpen(undefined)}
          lead={
            <>
              <p className="text-soft">{say('sides', { time: describeTime(open.version.at, i18n.language) })}</p>
              {open.edited && <Warning tone="warn" body={say('editedSince', { files: open.edited })} />}
            </>
          }
          action={
            <Button
              look={open.edited ? 'danger' : 'primary'}
              onClick={() => void rollBack(open.version, open.edited !== undefined)}
            >
              {say(open.edited ? 'overwrite' : 'rollBack')}
            </Button>
          }
        />
      )}
    </Section>
  );
}
