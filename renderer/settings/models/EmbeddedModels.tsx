import { type ReactNode, useEffect, useRef, useState } from 'react';
import type { EmbeddedOffer } from '../../../shared/embedded.ts';
import { joinModel } from '../../../shared/model-settings.ts';
import type { TestedModel } from '../../../shared/models.ts';
import { EMBEDDED } from '../../../shared/providers.ts';
import { refreshSettings } from '../../state/app.ts';
import { call } from '../../state/main-process.ts';
import { useModelWords } from '../../state/texts.ts';
import { useLoaded } from '../../state/use-loaded.ts';
import { Button } from '../../ui/Button.tsx';
import { ProblemNote } from '../../ui/ProblemNote.tsx';
import { EmbeddedRow, isUnderWay } from './EmbeddedRow.tsx';
import { useAttempt } from './use-attempt.ts';

const REFRESH_MS = 400;

interface Props {
  /** For a first model: under a heading, and with none for memory. */
  isBrief?: boolean;
  /** The names of the user's models. */
  added?: string[];
  onAdded: (model: TestedModel) => void;
}

/** The rows of a card that downloads a model, or takes the user's own file. */
export function EmbeddedModels({ isBrief, added = [], onAdded }: Props): ReactNode {
  const say = useModelWords();
  const [revision, setRevision] = useState(0);
  const [showsAll, setShowsAll] = useState(false);
  const { busy, problem, attempt, reset } = useAttempt<'file' | 'offer'>();
  const offers = useLoaded('offers', () => call('embeddedOffers'), revision).loaded?.value ?? [];
  const refresh = (): void => setRevision((last) => last + 1);
  // A download may have been begun on another screen.
  const isWatching = busy !== undefined || offers.some(isUnderWay);
  useEffect(() => {
    const timer = isWatching ? setInterval(refresh, REFRESH_MS) : undefined;
    return () => clearInterval(timer);
  }, [isWatching]);

  // Whoever has left this screen during a download is not pulled away from another when it ends.
  const isShown = useRef(false);
  useEffect(() => {
    isShown.current = true;
    return () => void (isShown.current = false);
  }, []);

  function add(kind: 'file' | 'offer', model: string): void {
    const adding = call('addModel', { provider: EMBEDDED, model })
      .then((tested) => refreshSettings().then(() => tested))
      .finally(refresh);
    attempt(kind, adding, (tested) => isShown.current && onAdded(tested));
  }

  const isAdded = ({ name }: EmbeddedOffer): boolean => added.includes(joinModel(name, EMBEDDED));
  const isFirst = (offer: EmbeddedOffer): boolean =>
    offer.isSuggested ||
    offer.isEmbedding ||
    offer.isPresent ||
    offer.isBegun ||
    isUnderWay(offer) ||
    offer.problem !== undefined;
  const wanted = offers.filter(({ isEmbedding }) => !(isBrief && isEmbedding));
  const isInRow = wanted.some((offer) => offer.problem && offer.problem.code === problem?.code);
  return (
    <>
      <div className="px-4 py-2.5">
        {isBrief && <h3 className="font-medium">{say('embeddedTitle')}</h3>}
        <p className="text-xs text-faint">{say('embeddedLead')}</p>
      </div>
      {wanted
        .filter((offer) => showsAll || isFirst(offer))
        .map((offer) => (
          <EmbeddedRow
            key={offer.name}
            offer={offer}
            isAdded={offer.isPresent && isAdded(offer)}
            isPrimary={isBrief && offer.isSuggested}
            onAdd={() => add('offer', offer.name)}
            onStop={() => {
              reset();
              void call('stopDownload', offer.name).then(refresh);
            }}
          />
        ))}
      <div className="flex flex-col gap-1.5 p-1.5">
        {problem && !isInRow && <ProblemNote problem={problem} />}
        <div className="flex">
          <Button look="quiet" aria-expanded={showsAll} onClick={() => setShowsAll(!showsAll)}>
            {say('otherSizes')}
          </Button>
          <Button
            look="quiet"
            disabled={busy === 'file'}
            onClick={() => void call('chooseModelFile').then((file) => file && add('file', file))}
          >
            {say(busy === 'file' ? 'testing' : 'chooseFile')}
          </Button>
        </div>
      </div>
    </>
  );
}
