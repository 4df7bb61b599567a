import type { ComponentProps, ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import type { Command } from '../../shared/commands.ts';
import { IconButton } from '../ui/Button.tsx';
import { runCommand, shortcutOf } from './commands.ts';

type Props = { command: Command } & Omit<ComponentProps<typeof IconButton>, 'label'>;

export function CommandButton({ command, ...rest }: Props): ReactNode {
  const { t } = useTranslation();
  const label = t(`command.${command}`);
  return (
    <IconButton
      label={label}
      title={`${label}  ${shortcutOf(command)}`}
      onClick={() => runCommand(command)}
      {...rest}
    />
  );
}
