import { Ellipsis, Flag, Play, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { Profile } from '../../../shared/profiles/api.ts';
import { isSound, type TestEntry, type TestResult } from '../../../shared/profiles/tests.ts';
import { describeMeasure, describeVerdict, notesOn } from '../../../shared/profiles/words.ts';
import { describeProblem } from '../../../shared/translate.ts';
import { call } from '../../state/main-process.ts';
import { forgetResults, reloadProfiles, runTests, useProfiles } from '../../state/profiles.ts';
import { useProfileWords } from '../../state/texts.ts';
import { useLoaded } from '../../state/use-loaded.ts';
import { Button, IconButton } from '../../ui/Button.tsx';
import { FormDialog } from '../../ui/FormDialog.tsx';
import { Menu, MenuItem } from '../../ui/Menu.tsx';
import { Hint, Section } from '../../ui/Page.tsx';
import { type Status, StatusIcon } from '../../ui/StatusIcon.tsx';
import { ProfilePicker } from './Compare.tsx';
import { Lead } from './Lead.tsx';
import NewTest from './NewTest.tsx';

export function Tests({ profiles }: { profiles: Profile[] }): ReactNode {
  const say = useProfileWords();
  const { revision, testing } = useProfiles();
  const [chosen, setChosen] = useState(testing?.profile);
  const [isAdding, setAdding] = useState(false);
  const profile = (profiles.find(({ name }) => name === chosen) ?? profiles.find(({ inUse }) => inUse))?.name ?? '';
  const tests = useLoaded(profile, () => call('listProfileTests', profile), revision).loaded?.value;
  const names = tests?.map(({ name }) => name) ?? [];
  const cannotStart = names.length === 0 || testing !== undefined;
  return (
    <Section title={say('tests')}>
      <Lead text={say('testsLead')}>
        {profiles.length > 1 && (
          <ProfilePicker label={say('tested')} profiles={profiles} value={profile} onChange={setChosen} />
        )}
      </Lead>
      {tests?.length === 0 && (
        <div>
          <Hint>{say('noTests')}</Hint>
        </div>
      )}
      <ul aria-label={say('tests')} className="divide-y empty:hidden">
        {tests?.map((entry) => (
          <TestRow key={entry.name} profile={profile} entry={entry} />
        ))}
      </ul>
      <div className="flex gap-2 px-4 py-2.5">
        <Button className="mr-auto" onClick={() => setAdding(true)}>
          {say('newTest')}
        </Button>
        <Button disabled={cannotStart} onClick={() => void runTests(profile, names, true)}>
          {say('recordAll')}
        </Button>
        <Button
          look={testing ? 'plain' : 'primary'}
          disabled={!testing && cannotStart}
          onClick={() => void (testing ? call('stopProfileTests') : runTests(profile, names, false))}
        >
          {say(testing ? 'stop' : 'runAll')}
        </Button>
      </div>
      {isAdding && <NewTest profile={profile} onClose={() => setAdding(false)} />}
    </Section>
  );
}

function statusOf(place: number, result: TestResult | undefined): Status | undefined {
  if (place >= 0) return place === 0 ? 'working' : 'queued';
  return result && (result.verdict === 'stopped' ? 'stopped' : isSound(result) ? 'done' : 'failed');
}

function TestRow({ profile, entry }: { profile: string; entry: TestEntry }): ReactNode {
  const say = useProfileWords();
  const { i18n } = useTranslation();
  const { testing, results } = useProfiles();
  const [isRemoving, setRemoving] = useState(false);
  const { name, file, test } = entry;
  const place = testing?.profile === profile ? testing.waiting.indexOf(name) : -1;
  const result = place < 0 ? new Map(Object.entries(results[profile] ?? {})).get(name) : undefined;
  const status = statusOf(place, result);
  const baseline = result?.now ? result.baseline : entry.baseline;
  const problem = entry.problem ?? result?.problem;

  async function remove(): Promise<void> {
    await call('removeProfileTest', profile, name);
    forgetResults(profile);
    reloadProfiles();
  }

  return (
    <li className="flex items-start gap-2 py-2 pr-2 pl-4">
      <div className="min-w-0 flex-1 text-xs wrap-anywhere text-faint select-text">
        <p className="flex items-center gap-2 text-sm text-ink">
          <span title={file} className="truncate font-medium">
            {name}
          </span>
          {status && <StatusIcon status={status} />}
          {result && <span className="text-soft">{describeVerdict(result, say)}</span>}
        </p>
        <p className="truncate">{test?.prompt}</p>
        {result?.now && <p>{say('now', { measure: describeMeasure(result.now, say) })}</p>}
        {baseline && <p>{say('baseline', { measure: describeMeasure(baseline, say) })}</p>}
        {result?.recorded ? <p>{say('recorded')}</p> : !baseline && <p>{say('noBaseline')}</p>}
        {result &&
          notesOn(result, say).map((note) => (
            <p key={note} className="text-warn">
              {note}
            </p>
          ))}
        {problem && <p className="text-bad">{describeProblem(i18n, problem)}</p>}
        {result?.detail && <pre className="mt-1 line-clamp-6 whitespace-pre-wrap">{result.detail}</pre>}
      </div>
      {!testing && (
        <Menu trigger={<IconButton icon={Ellipsis} label={say('actions', { name })} />}>
          <MenuItem icon={Play} label={say('run')} onSelect={() => void runTests(profile, [name], false)} />
          <MenuItem icon={Flag} label={say('record')} onSelect={() => void runTests(profile, [name], true)} />
          <MenuItem icon={Trash2} label={say('remove')} onSelect={() => setRemoving(true)} />
        </Menu>
      )}
      {isRemoving && (
        <FormDialog
          title={say('removeTitle', { name })}
          action={say('remove')}
          ready
          act={remove}
          onClose={() => setRemoving(false)}
        >
          <p className="text-soft">{say('removeTestBody')}</p>
        </FormDialog>
      )}
    </li>
  );
}
