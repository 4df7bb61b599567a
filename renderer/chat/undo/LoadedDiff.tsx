import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import type { DiffView } from '../../../shared/results.ts';
import { useLoaded } from '../../state/use-loaded.ts';
import { ProblemNote } from '../../ui/ProblemNote.tsx';
import { Diff } from '../transcript/Diff.tsx';

interface Props {
  subject: unknown;
  load: () => Promise<DiffView | undefined>;
  revision?: number;
}

/** A diff that is worked out only once it is in view. */
export function LoadedDiff({ subject, load, revision }: Props): ReactNode {
  const { t } = useTranslation();
  const { loaded, problem } = useLoaded(subject, load, revision);
  if (problem) return <ProblemNote problem={problem} banner />;
  const diff = loaded?.value;
  if (diff?.hunks.some(({ lines }) => lines.length > 0)) return <Diff diff={diff} shortTo={40} />;
  return (
    <p className="min-h-7.5 px-3 py-1.5 text-xs text-faint">
      {loaded && t(diff ? 'changes.sameText' : 'changes.noDiff')}
    </p>
  );
}
