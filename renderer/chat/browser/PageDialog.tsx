import { type ReactNode, useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { OpenPage } from '../../../shared/pages.ts';
import { sendToPage } from '../../state/pages.ts';
import { Button } from '../../ui/Button.tsx';
import { Input } from '../../ui/Field.tsx';

/** A confirm or a prompt, which the browser draws outside the page's picture. */
export function PageDialog({
  agentId,
  message,
  text,
}: NonNullable<OpenPage['dialog']> & { agentId: string }): ReactNode {
  const { t } = useTranslation();
  const [words, setWords] = useState(text);
  const answer = (accept: boolean): void => void sendToPage(agentId, { kind: 'dialog', accept, text: words });
  return (
    <form
      aria-label={t('browser.asks')}
      className="card flex shrink-0 flex-col gap-2 p-3"
      onSubmit={(event) => {
        event.preventDefault();
        answer(true);
      }}
    >
      <div>
        <p className="text-xs text-faint">{t('browser.asks')}</p>
        <p className="wrap-anywhere whitespace-pre-wrap">{message}</p>
      </div>
      {words !== undefined && (
        <Input aria-label={t('request.answer')} value={words} onChange={({ target }) => setWords(target.value)} />
      )}
      <div className="flex justify-end gap-2">
        <Button onClick={() => answer(false)}>{t('common.cancel')}</Button>
        <Button type="submit" look="primary">
          {t('browser.accept')}
        </Button>
      </div>
    </form>
  );
}
