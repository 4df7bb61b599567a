import { ListChecks, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { runCommand } from '../../app/commands.ts';
import { focusOn, place } from '../../app/focus.ts';
import { checkKeyOf, disclose, useDisclosure } from '../../state/chat.ts';
import { setDraftText, useDraft } from '../../state/drafts.ts';
import { Button, IconButton } from '../../ui/Button.tsx';

/** A check that is set is always in sight, since every turn will run it. */
function useCheck(draftKey: string): { command: string; shown: boolean } {
  const { text } = useDraft(checkKeyOf(draftKey));
  const [open] = useDisclosure('check');
  return { command: text, shown: open || text !== '' };
}

export function CheckButton({ draftKey }: { draftKey: string }): ReactNode {
  const { t } = useTranslation();
  if (useCheck(draftKey).shown) return null;
  return (
    <Button look="quiet" title={t('command.setCheck')} className="text-xs" onClick={() => runCommand('setCheck')}>
      <ListChecks />
      {t('check.button')}
    </Button>
  );
}

/** The command that must pass before a turn of this chat counts as done. */
export function CheckLine({ draftKey }: { draftKey: string }): ReactNode {
  const { t } = useTranslation();
  const { command, shown } = useCheck(draftKey);
  if (!shown) return null;

  function set(text: string, open: boolean): void {
    setDraftText(checkKeyOf(draftKey), text);
    disclose('check', open);
    if (!open) focusOn('composer');
  }

  return (
    <div className="mx-1.5 mt-1 flex w-full items-center rounded-md bg-well pl-1.5 text-xs outline-accent/70 has-[input:focus]:outline">
      <label className="flex min-w-0 flex-1 items-center gap-2 whitespace-nowrap text-faint">
        <ListChecks />
        {t('check.label')}
        <input
          {...place('check')}
          value={command}
          placeholder="npm test"
          onChange={({ target }) => set(target.value, true)}
          onKeyDown={(event) => {
            if (event.key !== 'Enter' && event.key !== 'Escape') return;
            event.preventDefault();
            set(command.trim(), false);
          }}
          className="h-7 min-w-0 flex-1 font-mono text-ink outline-none"
        />
      </label>
      <IconButton icon={X} label={t('check.remove')} className="*:size-3.5" onClick={() => set('', false)} />
    </div>
  );
}
