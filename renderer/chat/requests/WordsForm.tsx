import { type ReactNode, useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { Answer } from '../../../shared/requests.ts';
import { Button } from '../../ui/Button.tsx';
import { Input } from '../../ui/Field.tsx';

interface WordsProps {
  label: string;
  action: string;
  required?: boolean;
  onSubmit: (words: string) => void;
}

export function WordsForm({ label, action, required, onSubmit }: WordsProps): ReactNode {
  const [words, setWords] = useState('');
  return (
    <form
      className="flex min-w-56 flex-1 gap-2 *:h-7"
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit(words.trim());
      }}
    >
      <Input aria-label={label} placeholder={label} value={words} onChange={({ target }) => setWords(target.value)} />
      <Button type="submit" disabled={required && !words.trim()}>
        {action}
      </Button>
    </form>
  );
}

export function RefusalForm({ answer }: { answer: (answer: Answer) => void }): ReactNode {
  const { t } = useTranslation();
  return (
    <WordsForm
      label={t('request.advice')}
      action={t('request.refuse')}
      onSubmit={(advice) => answer({ kind: 'refuse', advice: advice || undefined })}
    />
  );
}
