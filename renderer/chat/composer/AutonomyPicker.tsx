import { ChevronDown, Eye, type LucideIcon, ShieldCheck, Zap } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import type { Autonomy } from '../../../shared/settings.ts';
import { useApp } from '../../state/app.ts';
import { autonomyOf, chooseAutonomy, useChat } from '../../state/chat.ts';
import { useRights } from '../../state/rights.ts';
import { Button } from '../../ui/Button.tsx';
import { Menu, MenuItem } from '../../ui/Menu.tsx';

const ICONS: Record<Autonomy, LucideIcon> = { suggest: Eye, ask: ShieldCheck, auto: Zap };

export function AutonomyPicker(): ReactNode {
  const { t } = useTranslation();
  const fallback = useApp((app) => app.preferences.autonomy);
  const current = useChat((chat) => autonomyOf(chat, fallback));
  const unconfined = useRights(({ sandbox }) => sandbox !== undefined);
  const hintOf = (level: Autonomy): string =>
    t(unconfined && level !== 'suggest' ? 'autonomy.unconfinedHint' : `autonomy.${level}Hint`);
  const Icon = ICONS[current];
  const name = t(`autonomy.${current}`);
  return (
    <Menu
      trigger={
        <Button
          look="quiet"
          aria-label={t('autonomy.label', { level: name })}
          title={hintOf(current)}
          className="text-xs"
        >
          <Icon />
          {name}
          <ChevronDown className="-ml-0.5 size-3" />
        </Button>
      }
    >
      {(Object.keys(ICONS) as Autonomy[]).map((level) => (
        <MenuItem
          key={level}
          icon={ICONS[level]}
          label={t(`autonomy.${level}`)}
          hint={hintOf(level)}
          chosen={level === current}
          onSelect={() => chooseAutonomy(level)}
        />
      ))}
    </Menu>
  );
}
