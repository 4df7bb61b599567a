import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { savePreferences, showScreen, useApp } from '../state/app.ts';
import { Button } from '../ui/Button.tsx';
import { Choice, type ChoiceProps } from '../ui/Choice.tsx';
import { Page, Section } from '../ui/Page.tsx';
import { BrowserSettings } from './BrowserSettings.tsx';
import { LANGUAGE_NAMES } from './language-names.ts';
import { LanguageServers } from './LanguageServers.tsx';
import { McpSettings } from './McpSettings.tsx';
import { ModelSettings } from './models/ModelSettings.tsx';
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
      <ModelSettings />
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
