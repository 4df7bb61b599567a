import { ChevronDown, Cpu, Settings } from 'lucide-react';
import type { ReactNode } from 'react';
import { splitModel } from '../../../shared/model-settings.ts';
import { factsLine } from '../../../shared/model-words.ts';
import { showScreen, useApp } from '../../state/app.ts';
import { choose, useChosenModel } from '../../state/chat-choices.ts';
import { useOwnModels } from '../../state/models.ts';
import { useModelWords } from '../../state/texts.ts';
import { Button } from '../../ui/Button.tsx';
import { Menu, MenuItem } from '../../ui/Menu.tsx';

/** The model of this chat, from its next turn on. */
export function ModelPicker({ draftKey }: { draftKey: string }): ReactNode {
  const say = useModelWords();
  const main = useApp((app) => app.model?.model);
  const current = useChosenModel(draftKey) ?? main;
  const shown = current ? splitModel(current, {}).model : say('none');
  return (
    <Menu
      trigger={
        <Button
          look="quiet"
          aria-label={say('picker', { model: shown })}
          className="ml-auto max-w-44 min-w-0 shrink! text-xs"
        >
          <span className="truncate">{shown}</span>
          <ChevronDown className="-ml-0.5 size-3" />
        </Button>
      }
    >
      <Choices current={current} onPick={(name) => choose(draftKey, { model: name === main ? undefined : name })} />
      <MenuItem icon={Settings} label={say('manage')} onSelect={() => showScreen('settings')} />
    </Menu>
  );
}

/** Mounted only while the menu is open, since the price list is slow to load. */
function Choices({ current, onPick }: { current?: string; onPick: (name: string) => void }): ReactNode {
  const say = useModelWords();
  return useOwnModels()
    ?.filter(({ uses }) => uses.join() !== 'embedding')
    .map((own) => (
      <MenuItem
        key={own.name}
        icon={Cpu}
        label={own.model}
        hint={`${own.place} · ${factsLine(own, say)}`}
        chosen={own.name === current}
        onSelect={() => onPick(own.name)}
      />
    ));
}
