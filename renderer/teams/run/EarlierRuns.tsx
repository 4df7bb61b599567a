import { History } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { useChat } from '../../state/chat.ts';
import { call } from '../../state/main-process.ts';
import { useLoaded } from '../../state/use-loaded.ts';
import { IconButton } from '../../ui/Button.tsx';
import { Menu, MenuItem } from '../../ui/Menu.tsx';
import { goTo } from '../place.ts';

export const EarlierRuns = memo(function EarlierRuns({
  workspace,
  name,
}: {
  workspace: string;
  name: string;
}): ReactNode {
  const { t, i18n } = useTranslation();
  const chats = useChat((chat) => chat.runs);
  const { loaded } = useLoaded([workspace, name], () => call('listTeamRuns', workspace, name), chats.length);
  if (!loaded?.value.length) return null;
  const format = new Intl.DateTimeFormat(i18n.language, { dateStyle: 'medium', timeStyle: 'short', hourCycle: 'h23' });
  return (
    <Menu trigger={<IconButton icon={History} label={t('teams.run.earlier')} />}>
      {loaded.value.map(({ runId, teamId, at }) => {
        const chat = chats.find(({ id }) => id === runId);
        return (
          <MenuItem
            key={`${runId}/${teamId}`}
            icon={History}
            label={chat?.title || name}
            hint={[format.format(at), chat && t(`status.${chat.status}`)].filter(Boolean).join(' · ')}
            onSelect={() => goTo({ kind: 'run', runId, teamId })}
          />
        );
      })}
    </Menu>
  );
});
