import type { ReactNode } from 'react';
import type { TeamEntry } from '../../../shared/teams/api.ts';
import { call } from '../../state/main-process.ts';
import { useTaskWords } from '../../state/texts.ts';
import { useLoaded } from '../../state/use-loaded.ts';
import { isDesigner } from '../../teams/design/DescribeDialog.tsx';
import { Button } from '../../ui/Button.tsx';
import { Field, Labelled, Select, TextArea } from '../../ui/Field.tsx';
import { TeamInputs } from '../../ui/TeamInputs.tsx';
import { PickOne } from './PickOne.tsx';
import type { FormPart } from './values.ts';

export function WorkFields({ values, change, teams }: FormPart & { teams: TeamEntry[] }): ReactNode {
  const say = useTaskWords();
  const inputs = teams.find(({ name }) => name === values.team)?.inputs;
  return (
    <>
      <Field
        label={say('form.name')}
        autoFocus
        required
        maxLength={80}
        value={values.name}
        onChange={({ target }) => change({ name: target.value })}
      />
      <Field
        label={say('form.folder')}
        required
        value={values.workspace}
        onChange={({ target }) => change({ workspace: target.value })}
        action={
          <Button onClick={() => void call('chooseFolder').then((workspace) => workspace && change({ workspace }))}>
            {say('form.choose')}
          </Button>
        }
      />
      <Labelled label={say('form.prompt')} hint={say('form.promptHint')}>
        {(control) => (
          <TextArea
            {...control}
            value={values.prompt}
            onChange={({ target }) => change({ prompt: target.value })}
            className="min-h-18"
          />
        )}
      </Labelled>
      <Worker values={values} change={change} teams={teams} />
      {inputs && <TeamInputs inputs={inputs} values={values.inputs} onChange={(given) => change({ inputs: given })} />}
      <Check values={values} change={change} />
    </>
  );
}

function Worker({ values: { workspace, agent, team }, change, teams }: FormPart & { teams: TeamEntry[] }): ReactNode {
  const say = useTaskWords();
  const agents = useLoaded(workspace, () => call('listAgents', workspace)).loaded?.value.agents ?? [];
  // What the task names stays in the list when it is gone, so that the form says what is saved.
  const groups = [
    ['agent', say('form.agents'), ['default', agent, ...agents.map(({ name }) => name)]],
    ['team', say('form.teams'), [team, ...teams.filter((each) => !isDesigner(each)).map(({ name }) => name)]],
  ] as const;
  function choose(value: string): void {
    const name = value.slice(value.indexOf(':') + 1);
    change(value.startsWith('team:') ? { team: name, agent: '', inputs: {} } : { team: '', agent: name });
  }
  return (
    <Labelled label={say('form.who')}>
      {(control) => (
        <Select
          {...control}
          value={team ? `team:${team}` : `agent:${agent || 'default'}`}
          onChange={({ target }) => choose(target.value)}
          className="h-8"
        >
          {groups.map(([kind, label, names]) => (
            <optgroup key={kind} label={label}>
              {[...new Set(names)].filter(Boolean).map((name) => (
                <option key={name} value={`${kind}:${name}`}>
                  {name}
                </option>
              ))}
            </optgroup>
          ))}
        </Select>
      )}
    </Labelled>
  );
}

function Check({ values: { workspace, checkKind, check, trigger }, change }: FormPart): ReactNode {
  const say = useTaskWords();
  const saved = useLoaded(workspace, () => call('listChecks', workspace)).loaded?.value ?? [];
  const isGoal = trigger === 'continuous';
  return (
    <div>
      <div className="grid grid-cols-[1fr_2fr] gap-3">
        <PickOne
          label={say(isGoal ? 'form.goal' : 'form.check')}
          value={checkKind}
          options={(['none', 'command', 'browser'] as const).map((kind) => [kind, say(`form.${kind}`)])}
          onChange={(kind) => change({ checkKind: kind, check: kind === 'browser' ? (saved[0] ?? '') : '' })}
        />
        {checkKind === 'command' && (
          <Field
            label={say('form.command')}
            required
            placeholder="npm test"
            className="font-mono text-xs"
            value={check}
            onChange={({ target }) => change({ check: target.value })}
          />
        )}
        {checkKind === 'browser' && (
          <PickOne
            label={say('form.browser')}
            required
            value={check}
            options={saved.map((name) => [name, name])}
            onChange={(name) => change({ check: name })}
          />
        )}
      </div>
      <p className="mt-1 text-xs text-faint">
        {say(
          checkKind === 'browser' && saved.length === 0 ? 'form.noChecks' : isGoal ? 'form.goalHint' : 'form.checkHint',
        )}
      </p>
    </div>
  );
}
