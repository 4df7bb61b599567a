import { Archive } from 'lucide-react';
import { lazy, type ReactNode, Suspense, useDeferredValue, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { Button } from '../ui/Button.tsx';
import { Choice } from '../ui/Choice.tsx';
import { Bar, BarTitle } from '../ui/Page.tsx';
import { RetentionDialog } from './RetentionDialog.tsx';
import { RunList } from './RunList.tsx';
import { RunPage } from './RunPage.tsx';
import { useRuns } from './state.ts';

const Charts = lazy(() => import('./Charts.tsx'));

export default function RunsScreen(): ReactNode {
  const { t } = useTranslation();
  const tab = useRuns((runs) => runs.tab);
  const shown = useDeferredValue(tab);
  const runId = useRuns(({ isOpen, currentId }) => (isOpen ? currentId : undefined));
  const [isSetting, setSetting] = useState(false);
  if (runId) return <RunPage key={runId} runId={runId} />;
  return (
    <>
      <Bar>
        <BarTitle>{t('command.showRuns')}</BarTitle>
        <Choice
          label={t('runs.view')}
          value={tab}
          options={{ list: t('runs.list'), charts: t('runs.charts') }}
          onChange={(next) => useRuns.setState({ tab: next })}
        />
        <Button look="quiet" onClick={() => setSetting(true)}>
          <Archive />
          {t('runs.retention.title')}
        </Button>
      </Bar>
      <Suspense>{shown === 'list' ? <RunList /> : <Charts />}</Suspense>
      {isSetting && <RetentionDialog onClose={() => setSetting(false)} />}
    </>
  );
}
