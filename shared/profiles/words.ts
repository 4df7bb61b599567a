import type texts from '../../resources/locales/en/profiles.json';
import { dollars } from '../amounts.ts';
import type { Version } from './api.ts';
import type { Measure, TestResult } from './tests.ts';

type Key = keyof typeof texts extends infer Name ? (Name extends `${infer Stem}_${string}` ? Stem : Name) : never;

/** The words for profiles, which the window and the CLI share. */
export type SayOfProfiles = (key: Key, params?: Record<string, string | number>) => string;

const NAMED_FILES = 5;

export function describeMeasure({ passed, steps, dollars: spent, tokens }: Measure, say: SayOfProfiles): string {
  const cost = spent === undefined ? say('tokens', { tokens: tokens.toLocaleString('en') }) : dollars(spent);
  return [say(passed ? 'passed' : 'notPassed'), say('steps', { count: steps }), cost].join(' · ');
}

export function describeVerdict({ verdict, worse }: TestResult, say: SayOfProfiles): string {
  return say(`verdict-${verdict}`, { aspects: worse.map((aspect) => say(`aspect-${aspect}`)).join(say('comma')) });
}

/** What to know before trusting the comparison. */
export function notesOn({ changedFiles, testChanged, now, baseline }: TestResult, say: SayOfProfiles): string[] {
  const files = changedFiles.slice(0, NAMED_FILES).join(', ') + (changedFiles.length > NAMED_FILES ? ', …' : '');
  const [before, after] = [baseline?.model, now?.model];
  return [
    changedFiles.length > 0 && say('folderChanged', { count: changedFiles.length, files }),
    testChanged && say('testChanged'),
    before && after && before !== after && say('modelChanged', { before, after }),
  ].filter((note) => typeof note === 'string');
}

export const describeAction = ({ action }: Version, say: SayOfProfiles): string => say(`action-${action}`);

export const describeTime = (at: number, language: string): string =>
  new Date(at).toLocaleString(language, { dateStyle: 'medium', timeStyle: 'short', hourCycle: 'h23' });
