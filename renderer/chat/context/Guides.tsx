import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { aboutGuide, GUIDE_KINDS, type GuideEntry } from '../../../shared/knowledge.ts';
import { describeProblem } from '../../../shared/translate.ts';
import { useApp } from '../../state/app.ts';
import { call } from '../../state/main-process.ts';
import { useLoaded } from '../../state/use-loaded.ts';
import { Path } from '../../ui/Path.tsx';
import { ProblemNote, Warning } from '../../ui/ProblemNote.tsx';

const MOST_FINDINGS = 20;

/** The instructions, rules, skills and commands that were found, and what is wrong with them. */
export function Guides({ workspace }: { workspace: string }): ReactNode {
  const { t, i18n } = useTranslation();
  const { loaded, problem } = useLoaded(workspace, () => call('listGuides', workspace, true));
  if (!loaded) return problem && <ProblemNote problem={problem} />;
  const { guides, findings } = loaded.value;
  const short = (text: string): string => text.replaceAll(`${workspace}/`, '');
  return (
    <>
      {findings.slice(0, MOST_FINDINGS).map(({ file, line, severity, problem: own }, index) => (
        <Warning
          key={index}
          tone={severity === 'error' ? 'bad' : 'warn'}
          title={own.params?.['file'] ? undefined : short(`${file}:${line}`)}
          body={short(describeProblem(i18n, own))}
        />
      ))}
      {findings.length > MOST_FINDINGS && (
        <p className="text-faint">{t('context.moreFindings', { number: findings.length - MOST_FINDINGS })}</p>
      )}
      {GUIDE_KINDS.map((kind) => {
        const own = guides.filter((guide) => guide.kind === kind);
        return (
          <section key={kind}>
            <h3 className="mb-1 text-xs font-medium text-faint">{t(`context.kind.${kind}`)}</h3>
            {own.length === 0 ? (
              <p className="text-soft">{t(kind === 'instructions' ? 'context.noInstructions' : 'context.noRules')}</p>
            ) : (
              <ul className="card divide-y">
                {own.map((guide) => (
                  <GuideRow key={guide.file} guide={guide} short={short} />
                ))}
              </ul>
            )}
          </section>
        );
      })}
    </>
  );
}

function GuideRow({ guide, short }: { guide: GuideEntry; short: (text: string) => string }): ReactNode {
  const { t } = useTranslation();
  const language = useApp((app) => app.preferences.spoken);
  const { kind, name, file, source, apply, globs = [], forUser, overriddenBy } = guide;
  const when = overriddenBy
    ? t('context.overridden', { file: short(overriddenBy) })
    : t(`context.apply.${apply}`, { globs: globs.join(', ') });
  const about = aboutGuide(guide, language);
  return (
    <li className="px-3 py-1.5">
      <div className="flex items-center justify-between gap-3">
        <span className={clsx('min-w-0 truncate font-medium', overriddenBy && 'text-faint line-through')}>
          {kind === 'instructions' ? <Path path={name} /> : `${forUser ? '/' : ''}${name}`}
        </span>
        <span title={when} className="max-w-1/2 shrink-0 truncate text-xs text-soft">
          {when}
        </span>
      </div>
      {kind !== 'instructions' && (
        <div className="flex justify-between gap-3 text-xs text-faint">
          <span title={about} className="min-w-0 truncate">
            {about}
          </span>
          <span className="max-w-1/2 shrink-0">
            {source === 'builtin' ? t('context.isBuiltin') : <Path path={short(file)} />}
          </span>
        </div>
      )}
    </li>
  );
}
