import { KeyRound, Server } from 'lucide-react';
import type { ReactNode } from 'react';
import { foundLine, hostOf } from '../../../shared/model-words.ts';
import type { FoundProvider, ProviderTrial } from '../../../shared/models.ts';
import { PRESETS } from '../../../shared/providers.ts';
import { useModelWords } from '../../state/texts.ts';
import { RowButton } from '../../ui/Button.tsx';

interface Props {
  found: FoundProvider[];
  chosen: ProviderTrial;
  onPick: (found: FoundProvider) => void;
}

/** The keys and servers that the user already has. */
export function Found({ found, chosen, onPick }: Props): ReactNode {
  const say = useModelWords();
  if (found.length === 0) return null;
  return (
    <div role="group" aria-label={say('found')} className="rounded-lg border p-1">
      <p className="px-2 py-1 text-xs font-medium text-faint">{say('found')}</p>
      {found.map((each) => (
        <RowButton
          key={each.provider ?? ''}
          aria-current={each.provider === chosen.provider && each.baseUrl === chosen.baseUrl}
          onClick={() => onPick(each)}
        >
          {each.keyVariable ? <KeyRound className="text-faint" /> : <Server className="text-faint" />}
          <span className="truncate">{each.provider ? PRESETS[each.provider].label : hostOf(each.baseUrl)}</span>
          <span className="ml-auto truncate text-xs text-soft">{foundLine(each, say)}</span>
        </RowButton>
      ))}
    </div>
  );
}
