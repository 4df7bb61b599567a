import { styleText } from 'node:util';
import { workspaceFolder } from '../agents/definitions/home.ts';
import { type Exam, EXAM_SUBJECTS } from '../shared/doctor.ts';
import { EXIT_CODES } from './exit-codes.ts';
import { indented } from './requests.ts';
import { withEngine } from './with-engine.ts';
import { inert, type Words } from './words.ts';

const MARKS = { sound: ['green', '✓'], lack: ['yellow', '!'], fault: ['red', '✗'] } as const;

function examLines({ subject, state, found, problems }: Exam, words: Words): string[] {
  const [colour, mark] = MARKS[state];
  const isBare = subject === 'languageServers' && found.length + problems.length === 0;
  const facts = [
    ...(subject === 'keys' ? [words.say('doctor.keysFromEnvironment')] : []),
    ...(isBare ? [words.say('doctor.noLanguages')] : found),
  ];
  return [
    `${styleText(colour, mark)} ${words.say(`doctor.${subject}`)}  ${styleText('dim', inert(facts.join(' · ')))}`.trimEnd(),
    ...problems.flatMap((problem) => indented(words.problem(problem))),
  ];
}

/** Exits with 1 if no job could be done as things are. */
export async function doctor({ cwd = '.', json }: { cwd?: string; json?: true }): Promise<number> {
  let exams: Exam[] = [];
  const code = await withEngine(async (engine, words) => {
    const workspace = workspaceFolder(cwd);
    exams = await Promise.all(EXAM_SUBJECTS.map((subject) => engine.examine(subject, workspace)));
    if (!json) return exams.flatMap((exam) => examLines(exam, words));
    const told = exams.map((exam) => ({
      ...exam,
      problems: exam.problems.map((problem) => ({ ...problem, sentence: words.problem(problem) })),
    }));
    return [JSON.stringify(told, null, 2)];
  });
  return exams.some(({ state }) => state === 'fault') ? EXIT_CODES.failed : code;
}
