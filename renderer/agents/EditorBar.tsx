import { ArrowLeft, Copy, Ellipsis, Pencil, Power, RotateCcw, Trash2, Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import {
  changeBench,
  deleteAgent,
  duplicateAgent,
  focusName,
  selectAgent,
  switchAgent,
  useAgents,
} from '../state/agents.ts';
import { isDirty, type OpenDocument, revertDocument } from '../state/documents.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { Choice } from '../ui/Choice.tsx';
import { Select } from '../ui/Field.tsx';
import { Menu, MenuItem } from '../ui/Menu.tsx';
import { Bar } from '../ui/Page.tsx';
import { Path } from '../ui/Path.tsx';
import { originOf } from './AgentList.tsx';
import { type AgentRow, sameName } from './rows.ts';

interface Props {
  workspace: string;
  row: AgentRow;
  /** Absent when the file cannot be read. */
  open?: OpenDocument;
}

export function EditorBar({ onSave, ...props }: Props & { onSave?: () => void }): ReactNode {
  const { t } = useTranslation();
  const { row, open } = props;
  const view = useAgents((state) => state.view);
  const dirty = isDirty(open);
  return (
    <Bar>
      <IconButton
        icon={ArrowLeft}
        label={t('agents.back')}
        className="min-[1150px]:hidden"
        onClick={() => selectAgent(undefined)}
      />
      <h2 className="min-w-0 flex-1 truncate px-2 font-medium">{row.name || t('agents.unnamed')}</h2>
      <Choice
        label={t('agents.view')}
        value={view}
        options={{ form: t('agents.form'), source: t('agents.source') }}
        onChange={(next) => useAgents.setState({ view: next })}
      />
      <Actions {...props} />
      <Button look={dirty ? 'primary' : 'plain'} disabled={!dirty || open?.conflict !== undefined} onClick={onSave}>
        {t('agents.save')}
      </Button>
    </Bar>
  );
}

// The chat has no other agent to talk to, and another tool's own switch is for that tool to set.
const canSwitch = ({ definition, replaced, off, imported, name }: AgentRow): boolean =>
  definition !== undefined &&
  !replaced &&
  !(imported && off === 'file') &&
  (off !== undefined || !sameName(name, 'default'));

function Actions({ workspace, row, open }: Props): ReactNode {
  const { t } = useTranslation();
  const isOverride = row.definition?.overrides?.source === 'builtin';
  const isOwn = !row.imported && row.source !== 'builtin';
  return (
    <Menu trigger={<IconButton icon={Ellipsis} label={t('agents.actions')} />}>
      {open && isOwn && <MenuItem icon={Pencil} label={t('agents.rename')} onSelect={() => setTimeout(focusName)} />}
      {open && !row.broken && (
        <MenuItem
          icon={Copy}
          label={t(row.imported ? 'agents.copy' : 'agents.duplicate')}
          onSelect={() => void duplicateAgent(workspace, row, open.text)}
        />
      )}
      {canSwitch(row) && (
        <MenuItem
          icon={Power}
          label={t(row.off ? 'agents.switchOn' : 'agents.switchOff')}
          onSelect={() => void switchAgent(workspace, row)}
        />
      )}
      {open?.saved && isDirty(open) && (
        <MenuItem icon={Undo2} label={t('agents.revert')} onSelect={() => revertDocument(row.file)} />
      )}
      {isOwn && (
        <MenuItem
          icon={isOverride ? RotateCcw : Trash2}
          label={t(isOverride ? 'agents.reset' : 'agents.delete')}
          onSelect={() => void deleteAgent(workspace, row)}
        />
      )}
    </Menu>
  );
}

/** Where the agent is kept, and whether it is in use. */
export function Standing({ workspace, row, open }: Required<Props>): ReactNode {
  const { t } = useTranslation();
  const place = useAgents(({ benches }) => benches[row.file]?.place) ?? 'workspace';
  const { overrides } = row.definition ?? {};
  const path = row.file.startsWith(workspace) ? row.file.slice(workspace.length + 1) : row.file;
  return (
    <div className="flex min-h-9 shrink-0 flex-wrap items-center gap-x-3 border-b px-4 py-1 text-xs text-faint">
      <div className="min-w-0 flex-1 basis-32">
        {row.needsFile ? t(row.source === 'builtin' ? 'agents.builtinLead' : 'agents.notSaved') : <Path path={path} />}
      </div>
      {overrides && <span>{t('agents.overrides', { origin: originOf(overrides, t) })}</span>}
      {row.replaced && <span className="font-medium text-warn">{t('agents.replacedLead')}</span>}
      {row.off && <span className="font-medium text-warn">{t('agents.off')}</span>}
      {row.off && canSwitch(row) && (
        <Button className="h-6!" onClick={() => void switchAgent(workspace, row)}>
          {t('agents.switchOn')}
        </Button>
      )}
      {row.imported && row.definition && (
        <Button className="h-6!" onClick={() => void duplicateAgent(workspace, row, open.text)}>
          {t('agents.copy')}
        </Button>
      )}
      {row.needsFile && isDirty(open) && (
        <label className="flex items-center gap-2">
          {t('agents.saveFor')}
          <Select
            value={place}
            onChange={({ target }) => changeBench(row.file, { place: target.value === 'home' ? 'home' : 'workspace' })}
            className="h-6! text-ink"
          >
            <option value="workspace">{t('agents.workspace')}</option>
            <option value="home">{t('agents.everyFolder')}</option>
          </Select>
        </label>
      )}
    </div>
  );
}
