import { Copy, Ellipsis, FileText, RotateCcw, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { TeamEntry } from '../../../shared/teams/api.ts';
import { isDirty, revertDocument, useDocuments } from '../../state/documents.ts';
import { IconButton } from '../../ui/Button.tsx';
import { Menu, MenuItem } from '../../ui/Menu.tsx';
import { ExportDialog } from './ExportDialog.tsx';
import { NewTeamDialog } from './NewTeamDialog.tsx';
import { deleteTeam, isMarkdown } from './team-files.ts';

interface Props {
  workspace: string;
  team: Pick<TeamEntry, 'file' | 'name' | 'source'>;
}

export function TeamMenu({ workspace, team }: Props): ReactNode {
  const { t } = useTranslation();
  const [dialog, setDialog] = useState<'copy' | 'export'>();
  const { file, name, source } = team;
  const changed = useDocuments((documents) => documents[file]?.saved && isDirty(documents[file]));
  const copy = source === 'builtin' ? 'useTemplate' : isMarkdown(file) ? 'asYaml' : 'duplicate';
  const close = (): void => setDialog(undefined);
  return (
    <>
      <Menu trigger={<IconButton icon={Ellipsis} label={t('teams.menu.label', { name })} />}>
        <MenuItem icon={Copy} label={t(`teams.menu.${copy}`)} onSelect={() => setDialog('copy')} />
        {!isMarkdown(file) && (
          <MenuItem icon={FileText} label={t('teams.menu.export')} onSelect={() => setDialog('export')} />
        )}
        {changed && <MenuItem icon={RotateCcw} label={t('teams.menu.revert')} onSelect={() => revertDocument(file)} />}
        {source !== 'builtin' && (
          <MenuItem icon={Trash2} label={t('teams.menu.delete')} onSelect={() => void deleteTeam(workspace, team)} />
        )}
      </Menu>
      {dialog === 'copy' && <NewTeamDialog workspace={workspace} from={team} onClose={close} />}
      {dialog === 'export' && <ExportDialog workspace={workspace} file={file} onClose={close} />}
    </>
  );
}
