import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { RowButton } from '../ui/Button.tsx';

interface Props {
  names: string[];
  typed: string;
  onPick: (name: string) => void;
}

/** What an endpoint lists, narrowed by a half-typed name. */
export function ModelList({ names, typed, onPick }: Props): ReactNode {
  const { t } = useTranslation();
  const matching = names.filter((name) => name.toLowerCase().includes(typed.trim().toLowerCase()));
  const shown = names.includes(typed) || matching.length === 0 ? names : matching;
  if (shown.length === 0) return null;
  return (
    <div role="group" aria-label={t('model.listed')} className="-mt-2 max-h-40 overflow-y-auto rounded-lg border p-1">
      {shown.map((name) => (
        <RowButton key={name} aria-current={name === typed} onClick={() => onPick(name)}>
          <span className="truncate">{name}</span>
        </RowButton>
      ))}
    </div>
  );
}
