import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { Output } from '../../chat/transcript/Output.tsx';
import { call } from '../../state/main-process.ts';
import { useLoaded } from '../../state/use-loaded.ts';
import { CopyButton } from '../../ui/CopyButton.tsx';
import { ProblemNote, Warning } from '../../ui/ProblemNote.tsx';
import { FormDialog } from '../../ui/FormDialog.tsx';
import { stemOf, textOf } from './team-files.ts';

interface Props {
  workspace: string;
  file: string;
  onClose: () => void;
}

export function ExportDialog({ workspace, file, onClose }: Props): ReactNode {
  const { t } = useTranslation();
  const { loaded, problem } = useLoaded(file, async () =>
    call('teamAsMarkdown', workspace, { file, text: await textOf(workspace, file) }),
  );
  const { text = '', dropped = [] } = loaded?.value ?? {};
  const name = `${stemOf(file).replace(/-team$/, '')}-team.md`;
  const target = workspace + (workspace.startsWith('/') ? '/' : '\\') + name;
  return (
    <FormDialog
      title={t('teams.menu.export')}
      action={t('teams.export.save', { name })}
      ready={loaded !== undefined}
      act={() => call('saveDocument', workspace, { file: target, text })}
      onClose={onClose}
      aside={loaded && <CopyButton text={text} />}
    >
      {problem && <ProblemNote problem={problem} />}
      {dropped.length > 0 && <Warning tone="warn" body={t('teams.export.dropped', { steps: dropped.join(', ') })} />}
      <div className="card empty:hidden">
        <Output text={text} />
      </div>
    </FormDialog>
  );
}
