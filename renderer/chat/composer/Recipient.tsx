import { UserRoundX, Users, Workflow, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import type { TeamEntry } from '../../../shared/teams/api.ts';
import { focusOn } from '../../app/focus.ts';
import { useApp } from '../../state/app.ts';
import { choose, useChoices } from '../../state/chat-choices.ts';
import { useDefinitionsRevision } from '../../state/documents.ts';
import { call } from '../../state/main-process.ts';
import { useLoaded } from '../../state/use-loaded.ts';
import { IconButton } from '../../ui/Button.tsx';
import { Menu, MenuItem } from '../../ui/Menu.tsx';
import { TeamInputs } from '../../ui/TeamInputs.tsx';

/** None unless `wanted`, since reading them all would hold up the launch. */
export function useRunnableTeams(workspace: string, wanted = true): TeamEntry[] {
  const { loaded } = useLoaded(
    [workspace, wanted],
    async () => (wanted ? call('listTeams', workspace) : []),
    useDefinitionsRevision(),
  );
  return loaded?.value.filter(({ broken }) => !broken) ?? [];
}

export function SubagentSwitch({ draftKey }: { draftKey: string }): ReactNode {
  const { t } = useTranslation();
  const { noSubagents = false } = useChoices(draftKey);
  // There is then nothing to choose, and the chat says so.
  if (useApp((app) => app.preferences.singleAgent)) return null;
  return (
    <IconButton
      role="switch"
      aria-checked={noSubagents}
      icon={noSubagents ? UserRoundX : Users}
      label={t('composer.noSubagents')}
      title={t(noSubagents ? 'composer.subagentsOff' : 'composer.subagentsOn')}
      className="*:size-3.5 aria-checked:bg-accent-wash! aria-checked:text-accent!"
      onClick={() => choose(draftKey, { noSubagents: !noSubagents })}
    />
  );
}

export function TeamPicker(props: { draftKey: string; workspace: string }): ReactNode {
  const { t } = useTranslation();
  return (
    <Menu trigger={<IconButton icon={Workflow} label={t('composer.toTeam')} className="*:size-3.5" />}>
      <TeamChoices {...props} />
    </Menu>
  );
}

function TeamChoices({ draftKey, workspace }: { draftKey: string; workspace: string }): ReactNode {
  const { team } = useChoices(draftKey);
  return useRunnableTeams(workspace).map(({ name, description, file }) => (
    <MenuItem
      key={file}
      icon={Workflow}
      label={name}
      hint={description}
      chosen={name === team?.name}
      onSelect={() => {
        choose(draftKey, { team: { name } });
        focusOn('composer');
      }}
    />
  ));
}

/** The team that the next message goes to, with its inputs. */
export function TeamLine({ draftKey, team }: { draftKey: string; team: TeamEntry }): ReactNode {
  const { t } = useTranslation();
  const { name, inputs } = team;
  const values = useChoices(draftKey).team?.inputs ?? {};
  const label = t('composer.team', { name });
  return (
    <div role="group" aria-label={label} className="mx-1.5 mt-1 w-full min-w-0 rounded-md bg-well text-xs">
      <div className="flex items-center gap-2 pl-1.5">
        <Workflow className="text-accent" />
        <span className="flex-1 truncate">{label}</span>
        <IconButton
          icon={X}
          label={t('composer.noTeam')}
          className="*:size-3.5"
          onClick={() => {
            choose(draftKey, { team: undefined });
            focusOn('composer');
          }}
        />
      </div>
      {Object.keys(inputs).length > 0 && (
        <div className="max-h-[28vh] overflow-y-auto px-2 pb-2">
          <TeamInputs
            inputs={inputs}
            values={values}
            onChange={(next) => choose(draftKey, { team: { name, inputs: next } })}
          />
        </div>
      )}
    </div>
  );
}
