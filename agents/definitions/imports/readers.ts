import type { AgentFormat } from '../../../shared/agent.ts';
import type { Reader } from '../reading.ts';
import { readClaude, readQoder } from './claude.ts';
import { readCodex } from './codex.ts';
import { readCopilot } from './copilot.ts';
import { readOpenCode } from './opencode.ts';
import { readSolonCode } from './soloncode.ts';
import { readSubAgents } from './sub-agents.ts';

export const READERS: Record<Exclude<AgentFormat, 'cadre'>, Reader> = {
  claude: readClaude,
  codex: readCodex,
  copilot: readCopilot,
  opencode: readOpenCode,
  qoder: readQoder,
  soloncode: readSolonCode,
  'sub-agents': readSubAgents,
};
