import type { ReactNode } from 'react';
import { factsLine } from '../../../shared/model-words.ts';
import type { ListedModel } from '../../../shared/models.ts';
import { useModelWords } from '../../state/texts.ts';
import { RowButton } from '../../ui/Button.tsx';

interface Props {
  models: ListedModel[];
  typed: string;
  onPick: (name: string) => void;
}

/** What an endpoint lists, narrowed by a half-typed name. */
export function ModelList({ models, typed, onPick }: Props): ReactNode {
  const say = useModelWords();
  const matching = models.filter(({ name }) => name.toLowerCase().includes(typed.trim().toLowerCase()));
  const shown = models.some(({ name }) => name === typed) || matching.length === 0 ? models : matching;
  if (shown.length === 0) return null;
  return (
    <div role="group" aria-label={say('listed')} className="-mt-2 max-h-40 overflow-y-auto rounded-lg border p-1">
      {shown.map((model) => (
        <RowButton key={model.name} aria-current={model.name === typed} onClick={() => onPick(model.name)}>
          <span className="max-w-3/4 shrink-0 truncate">{model.name}</span>
          <span className="ml-auto truncate text-xs text-soft">{factsLine(model, say)}</span>
        </RowButton>
      ))}
    </div>
  );
}
