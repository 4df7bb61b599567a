import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { isYes, listOf } from '../../shared/agent-fields.ts';
import { BY_NAME_ONLY, TOOL_NAMES, type ToolName } from '../../shared/agent.ts';
import { lookOfTool } from '../chat/transcript/tool-looks.ts';
import { useField } from './form-context.ts';
import { Frame } from './FormFields.tsx';
import { sameName } from './rows.ts';

// It comes with the shell.
const OFFERED = TOOL_NAMES.filter((tool) => tool !== 'process');

/** A space parts two tools as a comma does. */
const toolsIn = (value: unknown): string[] =>
  listOf(value).flatMap((entry) => (/[(（]/.test(entry) ? entry : listOf(entry.replace(/\s+/g, ','))));

function expand(entries: string[], denies: boolean): string[] {
  const all = OFFERED.filter((tool) => denies || !BY_NAME_ONLY.includes(tool));
  return [...new Set(entries.flatMap((entry) => (entry === '*' ? all : entry)))];
}

/** Entries that are no tool of Cadre's stay in the file as they are. */
export function ToolsField({ name }: { name: 'tools' | 'disallowedTools' }): ReactNode {
  const { t } = useTranslation();
  const { value, readOnly, set } = useField(name);
  const denies = name === 'disallowedTools';
  const entries = toolsIn(value);
  const has = (list: string[], tool: ToolName): boolean => list.some((entry) => sameName(entry, tool));
  const chosen = expand(entries, denies);
  const denied = expand(toolsIn(useField('disallowedTools').value), true);
  const isReadOnly = isYes(useField('readOnly').value);
  const isVoid = (tool: ToolName): boolean =>
    !denies && (has(denied, tool) || (isReadOnly && (tool === 'write' || tool === 'edit')));

  function toggle(tool: ToolName): void {
    const next = has(chosen, tool) ? chosen.filter((entry) => !sameName(entry, tool)) : [...entries, tool];
    if (denies && next.length === 0) set(undefined);
    else set(typeof value === 'string' && value !== '*' && next.length > 0 ? next.join(', ') : next);
  }

  return (
    <Frame name={name} shape="group">
      {() => (
        <div className="flex flex-wrap gap-1.5">
          {OFFERED.map((tool) => {
            const { Icon, label } = lookOfTool(tool, t);
            const on = has(chosen, tool);
            return (
              <button
                key={tool}
                type="button"
                role="checkbox"
                aria-checked={on}
                title={tool}
                disabled={readOnly}
                onClick={() => toggle(tool)}
                className={clsx(
                  'flex h-7 items-center gap-1.5 rounded-full border px-2.5',
                  !on && 'border-edge text-faint enabled:hover:bg-hover',
                  on && (denies ? 'border-bad/50 bg-bad-wash text-bad' : 'border-accent/60 bg-accent-wash text-accent'),
                  on && isVoid(tool) && 'line-through',
                )}
              >
                <Icon />
                {label}
              </button>
            );
          })}
        </div>
      )}
    </Frame>
  );
}
