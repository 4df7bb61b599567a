// What people are shown of the guides, and of what they cost.
import { dirname } from 'node:path';
import { ROOT_AGENT } from '../../shared/events.ts';
import type { Finding } from '../../shared/findings.ts';
import { splitModel } from '../../shared/model-settings.ts';
import { type GuideEntry, type GuideList, type Layer, LAYERS } from '../../shared/knowledge.ts';
import { withoutUndone } from '../../shared/undo.ts';
import { loadAgents } from '../definitions/agents.ts';
import type { Homes } from '../definitions/places.ts';
import { loadSettings, type Workspace } from '../definitions/settings.ts';
import { TokenCounter } from '../editing/token-counter.ts';
import { ripgrep } from '../files/ripgrep.ts';
import { TOKENS_AN_IMAGE } from '../loop/compaction.ts';
import { History } from '../loop/history.ts';
import { type KeySources, placeOf } from '../models/endpoint.ts';
import { knownFacts, LoadedContexts, tuningFor } from '../models/facts.ts';
import { planTurn } from '../orchestrator/plan.ts';
import { firstRequestOf } from '../orchestrator/roster.ts';
import type { Services } from '../orchestrator/run.ts';
import { specOf, TOOLS } from '../tools/registry.ts';
import type { Guide } from './guide.ts';
import type { Knowledge } from './knowledge.ts';
import { textsByLayer } from './layers.ts';
import { loadKnowledge } from './load.ts';
import { INSTRUCTION_FILES } from './places.ts';

export async function listGuides(homes: Homes, workspace: Workspace, withNested: boolean): Promise<GuideList> {
  const knowledge = await loadKnowledge(homes, workspace);
  const nested = withNested ? await nestedInstructions(knowledge, workspace.path) : [];
  const findings = [...knowledge.sources.findings, ...(await missingSkills(knowledge))];
  return {
    guides: [...knowledge.all, ...nested].map(entryOf),
    // A file that several import is noted by each.
    findings: [...new Map(findings.map((finding) => [JSON.stringify(finding), finding])).values()],
  };
}

function entryOf(guide: Guide): GuideEntry {
  const { kind, name, description, file, source, apply, globs, forUser, argumentHint, overriddenBy } = guide;
  return { kind, name, description, file, source, apply, globs, forUser, argumentHint, overriddenBy };
}

async function nestedInstructions(knowledge: Knowledge, cwd: string): Promise<Guide[]> {
  const globs = INSTRUCTION_FILES.map((name) => `--glob=${name}`);
  const { lines } = await ripgrep(['--files', ...globs], { cwd, maxCharacters: 100_000 });
  const folders = [...new Set(lines.map((line) => dirname(line)))].filter((folder) => folder !== '.').toSorted();
  return (await Promise.all(folders.map((folder) => knowledge.instructionsIn(folder)))).flat();
}

async function missingSkills(knowledge: Knowledge): Promise<Finding[]> {
  const { agents } = await loadAgents(knowledge.sources.homes, knowledge.sources.workspace);
  return agents.flatMap(({ file, skills = [] }) =>
    skills
      .filter((name) => !knowledge.find(name))
      .map((name): Finding => {
        const problem = { code: 'skillMissing', params: { file, name } } as const;
        return { file, line: 1, column: 1, path: ['skills'], severity: 'warning', problem };
      }),
  );
}

export async function measureContext(
  services: Services & KeySources,
  workspace: string,
  runId?: string,
): Promise<Record<Layer, number>> {
  const events = runId === undefined ? [] : withoutUndone(services.store.readEvents(runId));
  const own = events.filter((event) => 'agentId' in event && event.agentId === ROOT_AGENT);
  const history = new History();
  for (const event of own) history.add(event);
  const { messages } = history;
  const { system, tools } =
    own.find((event) => event.type === 'agent.fitted')?.fitted ??
    own.find((event) => event.type === 'agent.created') ??
    firstRequestOf(await planTurn(services, workspace, {}, { needsModel: false }), workspace, services.home);
  const texts = textsByLayer({ system, messages, tools: tools.map((name) => specOf(TOOLS[name])) });
  const counts = await services.resources.get(TokenCounter).count(texts);
  const tokens = Object.fromEntries(LAYERS.map((layer, index) => [layer, counts[index]])) as Record<Layer, number>;
  const images = messages.flatMap((message) => (message.role === 'assistant' ? [] : (message.images ?? [])));
  return { ...tokens, conversation: tokens.conversation + images.length * TOKENS_AN_IMAGE };
}

export async function contextWindow(
  services: Services,
  workspace: Workspace,
  chosen?: string,
): Promise<number | undefined> {
  const settings = await loadSettings(services.env, services.home, workspace);
  const { limits, models, providers } = settings;
  const name = chosen ?? models.main;
  if (limits.contextTokens || !name) return limits.contextTokens;
  const { model, provider } = splitModel(name, providers);
  const place = placeOf(services.env, settings, { provider });
  const own = tuningFor(settings, name).contextTokens;
  const loaded = services.resources.get(LoadedContexts).limit(place, model, own);
  return loaded.contextTokens ?? own ?? (await knownFacts(model, place)).contextTokens;
}
