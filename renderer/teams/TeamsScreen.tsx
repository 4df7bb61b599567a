import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { Page } from '../ui/Page.tsx';

export default function TeamsScreen(_props: { workspace: string }): ReactNode {
  const { t } = useTranslation();
  return <Page title={t('command.showTeams')}>{null}</Page>;
}
