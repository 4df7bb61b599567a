import { ChevronDown, Eye, type LucideIcon, ShieldCheck, Zap } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import type { Autonomy } from '../../../shared/settings.ts';
import { useApp } from '../../state/app.ts';
import { autonomyOf, useChat } from '../../state/chat.ts';
import { Button } from '../../ui/Button.tsx';
import { Menu, MenuItem } from '../../ui/Menu.tsx';

const ICONS: Record<Autonomy, LucideIcon> = { suggest: Eye, ask: ShieldCheck, auto: Zap };

export function AutonomyPicker(): ReactNode {
  const { t } = useTranslation();
  const fallback = useApp((app) => app.preferences.autonomy);
  const current = useChat((chat) => autonomyOf(chat, fallback));
  // A turn keeps the level that it began with, so the picker must not show another.
  const working = useChat((chat) => chat.view.working);
  const Icon = ICONS[current];
  const name = t(`autonomy.${current}`);
  return (
    <Menu
      trigger={
        <Button
          look="quiet"
          disabled={working}
          aria-label={t('autonomy.label', { level: name })}
          title={t(working ? 'autonomy.locked' : `autonomy.${current}Hint`)}
          className="text-xs disabled:opacity-100"
        >
          <Icon />
          {name}
          {!working && <ChevronDown className="-ml-0.5 size-3" />}
        </Button>
      }
    >
      {(Object.keys(ICONS) as Autonomy[]).map((level) => (
        <MenuItem
          key={level}
          icon={ICONS[level]}
          label={t(`autonomy.${level}`)}
          hint={t(`autonomy.${level}Hint`)}
          chosen={level === current}
          onSelect={() => useChat.setState({ autonomy: level })}
        />
      ))}
    </Menu>
  );
}
