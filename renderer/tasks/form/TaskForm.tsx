import { type ReactNode, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { type Problem, problemOf } from '../../../shared/problems.ts';
import type { TaskBoard, TaskView } from '../../../shared/tasks/api.ts';
import { useApp } from '../../state/app.ts';
import { call } from '../../state/main-process.ts';
import { refreshTasks, showTasks } from '../../state/tasks.ts';
import { useTaskWords } from '../../state/texts.ts';
import { useLoaded } from '../../state/use-loaded.ts';
import { Button } from '../../ui/Button.tsx';
import { Bar, BarTitle, Column, Section } from '../../ui/Page.tsx';
import { ProblemNote } from '../../ui/ProblemNote.tsx';
import { givenInputs } from '../../ui/TeamInputs.tsx';
import { RightsFields } from './RightsFields.tsx';
import { TriggerFields } from './TriggerFields.tsx';
import { draftOf, formKey, type FormPart, useUnsaved, valuesOf } from './values.ts';
import { WorkFields } from './WorkFields.tsx';

export function TaskForm({ task, board }: { task?: TaskView; board: TaskBoard }): ReactNode {
  const { t } = useTranslation();
  const say = useTaskWords();
  const key = formKey(task?.id);
  const unsaved = useUnsaved((forms) => forms[key]);
  const openFolder = useApp((app) => app.workspace ?? '');
  const [attempt, setAttempt] = useState<'running' | Problem>();
  const typed = { ...valuesOf(task?.spec), ...unsaved };
  const values = { ...typed, workspace: unsaved?.workspace ?? task?.spec.workspace ?? openFolder };
  const teams = useLoaded(values.workspace, () => call('listTeams', values.workspace)).loaded?.value ?? [];
  const part: FormPart = { values, change: (changed) => useUnsaved.setState({ [key]: { ...unsaved, ...changed } }) };

  function leave(taskId?: number): void {
    useUnsaved.setState({ [key]: undefined });
    showTasks({ kind: 'task', taskId });
  }

  async function save(): Promise<void> {
    setAttempt('running');
    const { inputs } = teams.find(({ name }) => name === values.team) ?? {};
    const id = await call(
      'saveTask',
      draftOf(inputs ? { ...values, inputs: givenInputs(inputs, values.inputs) } : values),
      task?.id,
    );
    await refreshTasks();
    leave(id);
  }

  return (
    <form
      className="flex min-h-0 flex-1 flex-col"
      onSubmit={(event) => {
        event.preventDefault();
        save().catch((error: unknown) => setAttempt(problemOf(error)));
      }}
    >
      <Bar>
        <BarTitle>{task?.spec.name ?? t('command.newTask')}</BarTitle>
        <Button onClick={() => leave(task?.id)}>{t('common.cancel')}</Button>
        <Button type="submit" look="primary" disabled={attempt === 'running'}>
          {say('form.save')}
        </Button>
      </Bar>
      {typeof attempt === 'object' && <ProblemNote banner problem={attempt} />}
      <Column>
        <Group title={say('form.what')}>
          <WorkFields {...part} teams={teams} />
        </Group>
        <Group title={say('form.when')}>
          <TriggerFields {...part} others={board.tasks.filter(({ id }) => id !== task?.id)} />
        </Group>
        <Group title={say('form.limits')}>
          <RightsFields {...part} />
        </Group>
      </Column>
    </form>
  );
}

function Group({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <Section title={title}>
      <div className="flex flex-col gap-3.5 p-4">{children}</div>
    </Section>
  );
}
