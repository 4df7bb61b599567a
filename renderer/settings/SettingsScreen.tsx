import { type ReactNode, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { savePreferences, showScreen, useApp } from '../state/app.ts';
import { Button } from '../ui/Button.tsx';
import { Choice, type ChoiceProps } from '../ui/Choice.tsx';
import { Field } from '../ui/Field.tsx';
import { Page, Section } from '../ui/Page.tsx';
import { BrowserSettings } from './BrowserSettings.tsx';
import { LANGUAGE_NAMES } from './language-names.ts';
import { LanguageServers } from './LanguageServers.tsx';
import { McpSettings } from './McpSettings.tsx';
import { ModelForm } from './ModelForm.tsx';
import { Permissions } from './Permissions.tsx';
import { SearchSettings } from './SearchSettings.tsx';
import { ProfileSettings } from './profiles/ProfileSettings.tsx';
import { TraySettings } from './TraySettings.tsx';

export default function SettingsScreen(): ReactNode {
  const { t } = useTranslation();
  const preferences = useApp((app) => app.preferences);
  const workspace = useApp((app) => app.workspace);
  const system = t('settings.system');
  return (
    <Page title={t('command.showSettings')}>
      <Section title={t('settings.model')}>
        <div className="p-4">
          <ModelForm />
        </div>
        <VisionModel saved={preferences.visionModel} />
      </Section>
      <div className="card flex items-center gap-4 py-2.5 pr-2.5 pl-4">
        <p className="flex-1 text-soft">{t('doctor.lead')}</p>
        <Button onClick={() => showScreen('doctor')}>{t('doctor.run')}</Button>
      </div>
      <ProfileSettings />
      {workspace && <Permissions workspace={workspace} />}
      {workspace && <LanguageServers workspace={workspace} />}
      <BrowserSettings />
      <SearchSettings />
      {workspace && <McpSettings workspace={workspace} />}
      <TraySettings />
      <Section title={t('settings.appearance')}>
        <ChoiceRow
          label={t('settings.language')}
          value={preferences.language}
          options={{ system, ...LANGUAGE_NAMES }}
          onChange={(language) => void savePreferences({ language })}
        />
        <ChoiceRow
          label={t('settings.theme')}
          value={preferences.theme}
          options={{ system, light: t('settings.light'), dark: t('settings.dark') }}
          onChange={(theme) => void savePreferences({ theme })}
        />
      </Section>
    </Page>
  );
}

function ChoiceRow<Value extends string>(props: ChoiceProps<Value>): ReactNode {
  return (
    <div className="flex items-center justify-between px-4 py-2.5">
      <span className="font-medium">{props.label}</span>
      <Choice {...props} />
    </div>
  );
}

function VisionModel({ saved }: { saved: string }): ReactNode {
  const { t } = useTranslation();
  const [typed, setTyped] = useState<string>();
  const visionModel = typed?.trim() ?? saved;
  return (
    <form
      className="p-4"
      onSubmit={(event) => {
        event.preventDefault();
        void savePreferences({ visionModel });
      }}
    >
      <Field
        label={t('settings.vision')}
        hint={t('settings.visionHint')}
        value={typed ?? saved}
        onChange={({ target }) => setTyped(target.value)}
        action={
          <Button type="submit" disabled={visionModel === saved}>
            {t(typed !== undefined && visionModel === saved ? 'settings.saved' : 'settings.save')}
          </Button>
        }
      />
    </form>
  );
}
