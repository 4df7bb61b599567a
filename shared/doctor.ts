import { z } from 'zod';
import type { Problem } from './problems.ts';

export const EXAM_SUBJECTS = ['model', 'browser', 'display', 'sandbox', 'git', 'languageServers', 'keys'] as const;
export type ExamSubject = (typeof EXAM_SUBJECTS)[number];

export interface Exam {
  subject: ExamSubject;
  /** With a `fault` no job can be done. A `lack` costs a feature. */
  state: 'sound' | 'lack' | 'fault';
  /** What was found: names, paths and versions. */
  found: string[];
  /** Each sentence holds its fix. */
  problems: Problem[];
}

export const DOCTOR_CALLS = { examine: z.tuple([z.enum(EXAM_SUBJECTS), z.string().optional()]) };

export interface DoctorApi {
  /** Tries the thing for real, which for the model is two small requests. Never rejects. */
  examine(subject: ExamSubject, workspace?: string): Promise<Exam>;
}
