import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import type { Answer, QuestionRequest } from '../../../shared/requests.ts';
import { Button } from '../../ui/Button.tsx';
import { WordsForm } from './WordsForm.tsx';

interface Props {
  request: QuestionRequest;
  answer: (answer: Answer) => void;
}

export function Question({ request, answer }: Props): ReactNode {
  const { t } = useTranslation();
  const reply = (text: string): void => answer({ kind: 'reply', text });
  return (
    <>
      <div className="flex max-h-[35vh] flex-col gap-1.5 overflow-y-auto">
        <p className="text-base wrap-anywhere whitespace-pre-wrap">{request.question}</p>
        {request.options.map((option, index) => (
          <button
            key={index}
            type="button"
            onClick={() => reply(option)}
            className="rounded-md border border-edge bg-raised px-2.5 py-1 text-left wrap-anywhere hover:bg-hover"
          >
            {option}
          </button>
        ))}
      </div>
      <div className="flex gap-2">
        <WordsForm label={t('request.answer')} action={t('request.reply')} required onSubmit={reply} />
        <Button look="quiet" onClick={() => answer({ kind: 'refuse' })}>
          {t('request.skip')}
        </Button>
      </div>
    </>
  );
}
