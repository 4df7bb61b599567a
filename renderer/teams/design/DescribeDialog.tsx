import { type ReactNode, useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { TeamEntry } from '../../../shared/teams/api.ts';
import { DESIGN_TEAM } from '../../../shared/teams/design.ts';
import { useApp } from '../../state/app.ts';
import { call } from '../../state/main-process.ts';
import { ReferenceBox } from '../form/ReferenceBox.tsx';
import { Row } from '../form/Row.tsx';
import { FormDialog } from '../../ui/FormDialog.tsx';
import { goTo } from '../place.ts';

export const isDesigner = ({ name, source }: TeamEntry): boolean => name === DESIGN_TEAM && source === 'builtin';

export function DescribeDialog({ workspace, onClose }: { workspace: string; onClose: () => void }): ReactNode {
  const { t } = useTranslation();
  const [text, setText] = useState('');

  async function start(): Promise<void> {
    const { autonomy } = useApp.getState().preferences;
    // By its file, so that no team of the same name is started in its place.
    const designer = (await call('listTeams', workspace)).find(isDesigner);
    const team = { name: designer?.file ?? DESIGN_TEAM };
    goTo({ kind: 'run', runId: await call('start', workspace, { text }, { autonomy, team }) });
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
