import { Folder, FolderOpen } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { useApp } from '../state/app.ts';
import { chooseFolder, folderName, openFolder } from '../state/workspace.ts';
import { Button, RowButton } from '../ui/Button.tsx';
import { GroupHeading, Welcome } from '../ui/Page.tsx';

export function NoFolder(): ReactNode {
  const { t } = useTranslation();
  const recent = useApp((app) => app.recent);
  return (
    <Welcome title={t('folder.title')} lead={t('folder.lead')}>
      <Button look="primary" className="self-start" onClick={() => void chooseFolder()}>
        <FolderOpen />
        {t('command.openFolder')}
      </Button>
      {recent.length > 0 && (
        <section className="-mx-2">
          <GroupHeading>{t('folder.recent')}</GroupHeading>
          {recent.slice(0, 6).map((path) => (
            <RowButton key={path} onClick={() => void openFolder(path)}>
              <Folder className="text-faint" />
              <span className="max-w-1/2 shrink-0 truncate">{folderName(path)}</span>
              <span className="truncate text-xs text-faint">{path}</span>
            </RowButton>
          ))}
        </section>
      )}
    </Welcome>
  );
}
