import { type ReactNode, useState } from 'react';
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
