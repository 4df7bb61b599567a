import { type ReactNode, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { useApp } from '../../state/app.ts';
import { call } from '../../state/main-process.ts';
import { ReferenceBox } from '../form/ReferenceBox.tsx';
import { Row } from '../form/Row.tsx';
import { FormDialog } from '../FormDialog.tsx';
import { goTo } from '../place.ts';

export const DESIGN_TEAM = 'design-team';

export function DescribeDialog({ workspace, onClose }: { workspace: string; onClose: () => void }): ReactNode {
  const { t } = useTranslation();
  const [text, setText] = useState('');

  async function start(): Promise<void> {
    const { autonomy } = useApp.getState().preferences;
    goTo({ kind: 'run', runId: await call('start', workspace, { text }, { autonomy, team: { name: DESIGN_TEAM } }) });
  }

  return (
    <FormDialog
      title={t('teams.describe.title')}
      action={t('teams.describe.action')}
      ready={text.trim() !== ''}
      act={start}
      onClose={onClose}
    >
      <Row label={t('teams.describe.label')} hint={t('teams.describe.hint')}>
        {(labelled) => (
          <ReferenceBox
            {...labelled}
            text={text}
            onText={setText}
            lines
            placeholder={t('teams.describe.example')}
            className="min-h-28"
          />
        )}
      </Row>
    </FormDialog>
  );
}
