import { ImagePlus } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import { useTranslation } from 'react-i18next';
import type { Draft } from '../../../shared/engine-api.ts';
import { ProblemError } from '../../../shared/problems.ts';
import { useChoices } from '../../state/chat-choices.ts';
import { draftKeyOf, sendMessage, stopAgent, useChat } from '../../state/chat.ts';
import { attachImages, IMAGE_TYPES } from '../../state/drafts.ts';
import { call } from '../../state/main-process.ts';
import { IconButton, StopButton } from '../../ui/Button.tsx';
import { givenInputs, missingInputs } from '../../ui/TeamInputs.tsx';
import { AutonomyPicker } from './AutonomyPicker.tsx';
import { CheckButton, CheckLine } from './CheckCommand.tsx';
import { Composer } from './Composer.tsx';
import { ModelPicker } from './ModelPicker.tsx';
import { SubagentSwitch, TeamLine, TeamPicker, useRunnableTeams } from './Recipient.tsx';

export function ChatComposer({ workspace }: { workspace: string }): ReactNode {
  const { t } = useTranslation();
  const runId = useChat((chat) => chat.runId);
  const working = useChat((chat) => chat.view.working);
  const picker = useRef<HTMLInputElement>(null);
  const draftKey = draftKeyOf(workspace, runId);
  const choice = useChoices(draftKey).team;
  const teams = useRunnableTeams(workspace, choice !== undefined);
  // During a turn, a message is queued for the agent at work.
  const shownTeam = working ? undefined : teams.find(({ name }) => name === choice?.name);

  async function deliver(draft: Draft): Promise<void> {
    const values = choice?.inputs ?? {};
    // The list may not have come yet, and the message must not go to the chat's agent instead.
    const team =
      shownTeam ??
      (choice && !working
        ? (await call('listTeams', workspace)).find(({ name, broken }) => name === choice.name && !broken)
        : undefined);
    const names = team && missingInputs(team.inputs, values).join(', ');
    if (names) throw new ProblemError('teamInputsEmpty', { names });
    await sendMessage(workspace, runId, draft, team && { name: team.name, inputs: givenInputs(team.inputs, values) });
  }

  return (
    <Composer
      draftKey={draftKey}
      label={t('composer.label')}
      placeholder={t(working ? 'composer.placeholderBusy' : 'composer.placeholder')}
      deliver={deliver}
      extra={
        <>
          {shownTeam && <TeamLine draftKey={draftKey} team={shownTeam} />}
          <CheckLine draftKey={draftKey} />
        </>
      }
    >
      <IconButton icon={ImagePlus} label={t('composer.attach')} onClick={() => picker.current?.click()} />
      <input
        ref={picker}
        type="file"
        accept={IMAGE_TYPES.join()}
        multiple
        hidden
        onChange={({ target }) => {
          attachImages(draftKey, [...(target.files ?? [])]);
          target.value = '';
        }}
      />
      <AutonomyPicker />
      <CheckButton draftKey={draftKey} />
      <SubagentSwitch draftKey={draftKey} />
      {!working && <TeamPicker draftKey={draftKey} workspace={workspace} />}
      <ModelPicker draftKey={draftKey} />
      {working && <StopButton label={t('command.stop')} onClick={() => stopAgent()} />}
    </Composer>
  );
}
