import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import { type EmbeddedOffer, offerLine } from '../../../shared/embedded.ts';
import { useModelWords } from '../../state/texts.ts';
import { Button } from '../../ui/Button.tsx';
import { ProblemNote } from '../../ui/ProblemNote.tsx';

export const isUnderWay = ({ progress, isTesting }: EmbeddedOffer): boolean => progress !== undefined || isTesting;

interface Props {
  offer: EmbeddedOffer;
  isAdded: boolean;
  isPrimary?: boolean;
  onAdd: () => void;
  onStop: () => void;
}

export function EmbeddedRow({ offer, isAdded, isPrimary, onAdd, onStop }: Props): ReactNode {
  const say = useModelWords();
  const { name, progress, isPresent, isBegun, isTesting, fits, problem } = offer;
  const action = isAdded ? 'inUse' : isPresent ? 'useIt' : isBegun ? 'resumeDownload' : 'download';
  return (
    <div role="group" aria-label={name} className="flex flex-wrap items-center gap-x-4 gap-y-2 py-2 pr-2.5 pl-4">
      <div className="min-w-0 flex-1">
        <span className="font-medium">{name}</span>
        <p className={clsx('text-xs tabular-nums', fits ? 'text-faint' : 'text-warn')}>{offerLine(offer, say)}</p>
      </div>
      {progress && (
        <progress
          aria-label={name}
          value={progress.bytes}
          max={progress.total}
          className="h-1.5 w-40 appearance-none overflow-hidden rounded-full [&::-webkit-progress-bar]:bg-line [&::-webkit-progress-value]:bg-accent-fill"
        />
      )}
      {/* One button throughout, so that it keeps the focus. */}
      <Button
        look={isPrimary && !progress ? 'primary' : 'plain'}
        disabled={isAdded || isTesting}
        onClick={progress ? onStop : onAdd}
      >
        {say(progress ? 'stopDownload' : action)}
      </Button>
      {problem && (
        <div className="basis-full">
          <ProblemNote problem={problem} />
        </div>
      )}
    </div>
  );
}
