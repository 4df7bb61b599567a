import { CODE_JOBS } from './code-jobs.ts';
import type { Job } from './job.ts';
import { KNOWLEDGE_JOBS } from './knowledge-jobs.ts';
import { PAGE_JOBS } from './page-jobs.ts';
import { TEAM_JOBS } from './team-jobs.ts';

export const JOBS: Job[] = [...CODE_JOBS, ...KNOWLEDGE_JOBS, ...TEAM_JOBS, ...PAGE_JOBS];
