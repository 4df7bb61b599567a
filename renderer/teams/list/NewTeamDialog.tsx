import { type ReactNode, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { Choice } from '../../ui/Choice.tsx';
import { Field } from '../../ui/Field.tsx';
import { freeName } from '../edit/edits.ts';
import { FormDialog } from '../../ui/FormDialog.tsx';
import { createTeam, type Home, type TeamFile } from './team-files.ts';
import { useTeams } from './use-teams.ts';

interface Props {
  workspace: string;
  /** The team to copy. */
  from?: TeamFile;
  onClose: () => void;
}

export function NewTeamDialog({ workspace, from, onClose }: Props): ReactNode {
  const { t } = useTranslation();
  const { teams = [] } = useTeams(workspace);
  const [typed, setTyped] = useState<string>();
  const [home, setHome] = useState<Home>('workspace');
  const name =
    typed ??
    (from
      ? freeName(
          from.name,
          teams.map((team) => team.name),
        )
      : '');
  const taken = teams.some((team) => team.name === name.trim() && team.source === home);
  return (
    <FormDialog
      title={from ? t('teams.create.copy', { name: from.name }) : t('teams.create.title')}
      action={t('teams.create.action')}
      ready={name.trim() !== '' && !taken}
      act={() => createTeam(workspace, home, name.trim(), from?.file)}
      onClose={onClose}
    >
      <Field
        label={t('teams.own.name')}
        value={name}
        maxLength={100}
        hint={taken && t('teams.form.taken')}
        aria-invalid={taken}
        onChange={({ target }) => setTyped(target.value)}
      />
      <div>
        <Choice
          label={t('teams.create.where')}
          value={home}
          options={{ workspace: t('teams.source.workspace'), home: t('teams.source.home') }}
          onChange={setHome}
        />
      </div>
    </FormDialog>
  );
}
