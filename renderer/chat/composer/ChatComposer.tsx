import { ImagePlus } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import { useTranslation } from 'react-i18next';
import { showScreen, useApp } from '../../state/app.ts';
import { draftKeyOf, sendMessage, stopAgent, useChat } from '../../state/chat.ts';
import { attachImages, IMAGE_TYPES } from '../../state/drafts.ts';
import { Button, IconButton, StopButton } from '../../ui/Button.tsx';
import { AutonomyPicker } from './AutonomyPicker.tsx';
import { CheckButton, CheckLine } from './CheckCommand.tsx';
import { Composer } from './Composer.tsx';

export function ChatComposer({ workspace }: { workspace: string }): ReactNode {
  const { t } = useTranslation();
  const runId = useChat((chat) => chat.runId);
  const working = useChat((chat) => chat.view.working);
  const model = useApp((app) => app.model?.model);
  const picker = useRef<HTMLInputElement>(null);
  const draftKey = draftKeyOf(workspace, runId);
  return (
    <Composer
      draftKey={draftKey}
      label={t('composer.label')}
      placeholder={t(working ? 'composer.placeholderBusy' : 'composer.placeholder')}
      deliver={(draft) => sendMessage(workspace, runId, draft)}
      extra={<CheckLine draftKey={draftKey} />}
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
      <Button
        look="quiet"
        title={t('settings.model')}
        className="ml-auto max-w-44 min-w-0 shrink! text-xs"
        onClick={() => showScreen('settings')}
      >
        <span className="truncate">{model ?? t('model.none')}</span>
      </Button>
      {working && <StopButton label={t('command.stop')} onClick={() => stopAgent()} />}
    </Composer>
  );
}
