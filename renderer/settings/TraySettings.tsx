import { type ReactNode, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { savePreferences } from '../state/app.ts';
import { call } from '../state/main-process.ts';
import { useTaskWords } from '../state/texts.ts';
import { useLoaded } from '../state/use-loaded.ts';
import { Button } from '../ui/Button.tsx';
import { Field, Tick } from '../ui/Field.tsx';
import { Section } from '../ui/Page.tsx';
import { ProblemNote } from '../ui/ProblemNote.tsx';

export function TraySettings(): ReactNode {
  const { t } = useTranslation();
  const say = useTaskWords();
  const [revision, setRevision] = useState(0);
  const [typed, setTyped] = useState<string>();
  const status = useLoaded('tray', () => call('readTray'), revision).loaded?.value;
  if (!status) return null;
  const shortcut = typed?.trim() ?? status.shortcut;
  const reload = (): void => setRevision(revision + 1);
  return (
    <Section title={say('settings.title')}>
      {!status.isShown && <p className="px-4 py-2.5 text-xs text-faint">{say('settings.noTray')}</p>}
      <div className="px-4 py-3">
        <Tick
          label={say('tray.atLogin')}
          hint={say('settings.atLoginHint')}
          checked={status.startsAtLogin}
          onChange={(wanted) => void call('setStartAtLogin', wanted).then(reload)}
        />
      </div>
      <form
        className="flex flex-col gap-2 p-4"
        onSubmit={(event) => {
          event.preventDefault();
          void savePreferences({ shortcut }).then(reload);
        }}
      >
        <Field
          label={say('settings.shortcut')}
          hint={say('settings.shortcutHint')}
          value={typed ?? status.shortcut}
          onChange={({ target }) => setTyped(target.value)}
          action={
            <Button type="submit" disabled={shortcut === status.shortcut}>
              {t('settings.save')}
            </Button>
          }
        />
        {status.problem && <ProblemNote tone="warn" problem={status.problem} />}
      </form>
    </Section>
  );
}
