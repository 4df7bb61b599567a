import { lazy, type ReactNode, Suspense, useDeferredValue, useEffect } from 'react';
import { ChatScreen } from '../chat/ChatScreen.tsx';
import { type Screen, useApp } from '../state/app.ts';
import { dismiss, useNotices } from '../state/notices.ts';
import { ErrorBoundary } from '../ui/ErrorBoundary.tsx';
import { ProblemNote } from '../ui/ProblemNote.tsx';
import { NoFolder } from './NoFolder.tsx';
import { Rail } from './Rail.tsx';
import { Palette } from './Palette.tsx';

const AgentsScreen = lazy(() => import('../agents/AgentsScreen.tsx'));
const TeamsScreen = lazy(() => import('../teams/TeamsScreen.tsx'));
const TasksScreen = lazy(() => import('../tasks/TasksScreen.tsx'));
const MemoryScreen = lazy(() => import('../memory/MemoryScreen.tsx'));
const loadRunsScreen = (): Promise<{ default: () => ReactNode }> => import('../runs/RunsScreen.tsx');
const RunsScreen = lazy(loadRunsScreen);
const DoctorScreen = lazy(() => import('../settings/DoctorScreen.tsx'));
const SettingsScreen = lazy(() => import('../settings/SettingsScreen.tsx'));
const ProfilesScreen = lazy(() => import('../settings/profiles/ProfilesScreen.tsx'));
const SetupScreen = lazy(() => import('../settings/SetupScreen.tsx'));

export function App(): ReactNode {
  const wanted = useApp((app) => app.screen);
  // The old screen stays until a lazy one has loaded. React would hold an empty fallback up for 300 ms.
  const deferred = useDeferredValue(wanted);
  const screen = wanted === 'chat' ? wanted : deferred;
  const paletteOpen = useApp((app) => app.paletteOpen);
  const settingsProblem = useApp((app) => app.preferences.problem);
  useEffect(() => void requestIdleCallback(() => void loadRunsScreen()), []);
  return (
    <ErrorBoundary>
      <div className="flex h-screen">
        {screen !== 'setup' && <Rail />}
        <main className="flex min-w-0 flex-1 flex-col">
          {settingsProblem && <ProblemNote problem={settingsProblem} tone="warn" banner />}
          <Suspense>
            <ErrorBoundary key={screen}>
              <ScreenBody screen={screen} />
            </ErrorBoundary>
          </Suspense>
        </main>
      </div>
      {paletteOpen && <Palette />}
      <Notices />
    </ErrorBoundary>
  );
}

function ScreenBody({ screen }: { screen: Screen }): ReactNode {
  const workspace = useApp((app) => app.workspace);
  if (screen === 'setup') return <SetupScreen />;
  if (screen === 'doctor') return <DoctorScreen />;
  if (screen === 'settings') return <SettingsScreen />;
  if (screen === 'profiles') return <ProfilesScreen />;
  if (screen === 'tasks') return <TasksScreen />;
  if (screen === 'runs') return <RunsScreen />;
  if (!workspace) return <NoFolder />;
  if (screen === 'memory') return <MemoryScreen key={workspace} workspace={workspace} />;
  if (screen === 'teams') return <TeamsScreen workspace={workspace} />;
  return screen === 'agents' ? <AgentsScreen workspace={workspace} /> : <ChatScreen workspace={workspace} />;
}

function Notices(): ReactNode {
  const notices = useNotices((state) => state.notices);
  return (
    <div className="fixed top-14 right-4 z-30 flex w-100 flex-col gap-2 *:shadow-float">
      {notices.map((problem) => (
        <ProblemNote
          key={JSON.stringify(problem)}
          problem={problem}
          tone={problem.code === 'modelFileKept' ? 'warn' : 'bad'}
          onDismiss={() => dismiss(problem)}
        />
      ))}
    </div>
  );
}
