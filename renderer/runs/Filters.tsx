import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { RUN_KINDS } from '../../shared/records.ts';
import { folderName } from '../state/workspace.ts';
import { Select } from '../ui/Field.tsx';
import { narrowRuns, useRuns } from './state.ts';

interface Props<Value> {
  label: string;
  /** The words for no choice. */
  any: string;
  value: Value | undefined;
  values: readonly Value[];
  nameOf: (value: Value) => string;
  onChange: (value: Value | undefined) => void;
}

export function Filter<Value extends string>({ label, any, value, values, nameOf, onChange }: Props<Value>): ReactNode {
  return (
    <Select
      aria-label={label}
      value={value ?? ''}
      onChange={({ target }) => onChange(values.find((each) => each === target.value))}
      className="h-8 max-w-40 shrink-0"
    >
      <option value="">{any}</option>
      {values.map((each) => (
        <option key={each} value={each}>
          {nameOf(each)}
        </option>
      ))}
    </Select>
  );
}

/** The filters that the list and the charts share. */
export function ScopeFilters({ workspaces }: { workspaces: string[] }): ReactNode {
  const { t } = useTranslation();
  const { workspace, kind } = useRuns((runs) => runs.query);
  const namesakes = Map.groupBy(workspaces, folderName);
  return (
    <>
      <Filter
        label={t('runs.folder')}
        any={t('runs.anyFolder')}
        value={workspace}
        values={workspace && !workspaces.includes(workspace) ? [workspace, ...workspaces] : workspaces}
        nameOf={(path) => (namesakes.get(folderName(path))?.length === 1 ? folderName(path) : path)}
        onChange={(next) => narrowRuns({ workspace: next })}
      />
      <Filter
        label={t('runs.kind')}
        any={t('runs.anyKind')}
        value={kind}
        values={RUN_KINDS}
        nameOf={(name) => t(`runs.kinds.${name}`)}
        onChange={(next) => narrowRuns({ kind: next })}
      />
    </>
  );
}
