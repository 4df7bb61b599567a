import { clsx } from 'clsx';
import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { describeCheck, describeConsole } from '../../../shared/page-words.ts';
import type { Check, ProofPage } from '../../../shared/proof.ts';
import { useSay } from '../../state/texts.ts';
import { reveal } from '../../../shared/reveal.ts';
import { Images } from '../transcript/Images.tsx';
import { Output } from '../transcript/Output.tsx';
import { VERDICT_LOOKS } from '../undo/TurnResult.tsx';

export function CheckRow({ check }: { check: Check }): ReactNode {
  const say = useSay();
  const { kind, verdict, outdated, help, output } = check;
  const { title, facts } = describeCheck(check, say);
  const [Icon, colour] = VERDICT_LOOKS[verdict];
  const line = (
    <>
      <Icon
        role="img"
        aria-label={say(`check.${verdict}`)}
        className={clsx('mt-0.75', outdated ? 'text-faint' : colour)}
      />
      <span className="min-w-0 flex-1">
        <span
          title={title}
          className={clsx(
            'line-clamp-2 wrap-anywhere',
            kind !== 'page' && 'font-mono text-xs/5',
            outdated && 'text-faint',
          )}
        >
          {reveal(title)}
        </span>
        <span className="block text-xs wrap-anywhere text-faint">
          {help.map((each) => (
            <span key={each} className="text-accent">
              {say(`with.${each}`)} ·{' '}
            </span>
          ))}
          {facts.join(' · ')}
        </span>
      </span>
    </>
  );
  const look = 'flex gap-2 px-2.5 py-1.5';
  if (!output) return <li className={look}>{line}</li>;
  return (
    <li>
      <details className="group">
        <summary className={clsx(look, 'cursor-default hover:bg-hover')}>
          {line}
          <ChevronRight className="mt-1 size-3 text-faint group-open:rotate-90" />
        </summary>
        <Output text={output} fromEnd={kind === 'command'} />
      </details>
    </li>
  );
}

export function PageCard({ page }: { page: ProofPage }): ReactNode {
  const say = useSay();
  const { title, url, agent, outdated, consoleErrors, images } = page;
  return (
    <div className="card">
      <div className="px-2.5 py-1.5">
        <p className="flex items-baseline gap-2">
          <span className="min-w-0 flex-1 truncate font-medium">{title || url}</span>
          <span className={clsx('shrink-0 text-xs', consoleErrors.length > 0 ? 'text-bad' : 'text-good')}>
            {describeConsole(page, say)}
          </span>
        </p>
        <p className="text-xs wrap-anywhere text-faint">
          {[title && reveal(url.slice(0, 200)), agent, outdated && say('proof.outdated')].filter(Boolean).join(' · ')}
        </p>
      </div>
      <Output text={consoleErrors.join('\n')} />
      <div className="p-2.5 pt-1.5 empty:hidden">
        <Images images={images} />
      </div>
    </div>
  );
}
