import { Command } from 'cmdk';
import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import type { StepKind } from '../../../shared/teams/schema.ts';
import { DRAGGED_STEP } from '../canvas/Canvas.tsx';
import type { Names } from '../form/use-names.ts';
import { KindIcon } from '../kinds.tsx';
import type { Fields } from '../sketch.ts';

const GROUP =
  'text-xs text-faint *:[[cmdk-group-heading]]:px-1.5 *:[[cmdk-group-heading]]:pt-2.5 *:[[cmdk-group-heading]]:pb-1 *:[[cmdk-group-heading]]:font-medium';
const PLAIN_KINDS = ['run', 'check', 'approve', 'team'] as const;

/** A match in the name comes before one in the description. */
function match(_id: string, search: string, [name = '', hint = '']: string[] = []): number {
  const words = search.trim().toLowerCase();
  return name.toLowerCase().includes(words) ? 1 : hint.toLowerCase().includes(words) ? 0.5 : 0;
}

/** What can be dragged onto the canvas, or added with a click or with Enter. */
export function StepPalette({ names, onAdd }: { names: Names; onAdd: (step: Fields) => void }): ReactNode {
  const { t } = useTranslation();
  const entry = (kind: StepKind, label: string, hint: string, step: Fields): ReactNode => (
    <Command.Item
      key={label}
      value={`${kind}/${label}`}
      keywords={[label, hint]}
      title={hint}
      draggable
      onDragStart={({ dataTransfer }) => dataTransfer.setData(DRAGGED_STEP, JSON.stringify(step))}
      onSelect={() => onAdd(step)}
      className="flex h-8.5 cursor-grab items-center gap-2 rounded-md px-1.5 text-sm text-ink select-none group-focus-within:data-[selected=true]:bg-chosen hover:bg-chosen"
    >
      <KindIcon kind={kind} />
      <span className="truncate">{label}</span>
    </Command.Item>
  );
  return (
    <Command
      label={t('teams.palette.search')}
      filter={match}
      loop
      vimBindings={false}
      className="group flex w-40 shrink-0 flex-col border-r bg-side xl:w-48"
    >
      <Command.Input
        data-step-search
        placeholder={t('teams.palette.search')}
        className="mx-2 mt-2 h-8 shrink-0 rounded-md border border-edge bg-raised px-2.5 -outline-offset-1"
      />
      <Command.List label={t('teams.palette.label')} className="min-h-0 flex-1 overflow-y-auto px-2 pb-2">
        <Command.Empty className="p-4 text-center text-faint">{t('teams.palette.none')}</Command.Empty>
        <Command.Group heading={t('teams.palette.steps')} className={GROUP}>
          {PLAIN_KINDS.map((kind) =>
            entry(kind, t(`teams.kind.${kind}`), t(`teams.kindHint.${kind}`), { id: kind, [kind]: '' }),
          )}
        </Command.Group>
        <Command.Group heading={t('teams.palette.agents')} className={GROUP}>
          {names.agent.map(({ name, description = '' }) =>
            entry('agent', name, description, { id: name, agent: name }),
          )}
        </Command.Group>
      </Command.List>
    </Command>
  );
}
