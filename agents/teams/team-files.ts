import { MAX_DEFINITION_BYTES } from '../../shared/limits.ts';
import { ProblemError } from '../../shared/problems.ts';
import type { TeamEntry, TeamInspection } from '../../shared/teams/api.ts';
import { usesTask } from '../../shared/teams/references.ts';
import { loadAgents } from '../definitions/agents.ts';
import { workspaceAt } from '../orchestrator/plan.ts';
import type { Services } from '../orchestrator/run.ts';
import { checkTeam, type Surroundings } from './check-team.ts';
import { Library, readTeam, type Volume } from './files/library.ts';
import { isMarkdownTeam } from './files/markdown.ts';
import { toMarkdown } from './files/to-markdown.ts';
import { agentOfStep } from './members.ts';

interface Document {
  file: string;
  text: string;
}

/** A workspace's team files, as the editor and `cadre validate` see them. */
export class TeamFiles {
  readonly #services: Services;
  readonly #workspace: string;
  readonly #library: Library;

  constructor(services: Services, workspace: string) {
    this.#services = services;
    this.#workspace = workspace;
    this.#library = new Library(services.home, workspace);
  }

  async list(): Promise<TeamEntry[]> {
    return (await this.#library.all()).map(({ name, file, source, team }) => ({
      name,
      file,
      source,
      description: team?.description ?? '',
      inputs: team?.inputs ?? {},
      format: isMarkdownTeam(file) ? 'markdown' : 'yaml',
      steps: team?.steps.length ?? 0,
      usesTask: team !== undefined && usesTask(team),
      broken: team === undefined,
    }));
  }

  async inspect(document: Document): Promise<TeamInspection> {
    const volume = this.#read(document);
    return { team: volume.team, yaml: volume.yaml, findings: await checkTeam(volume, await this.#surroundings()) };
  }

  async asMarkdown(document: Document): Promise<{ text: string; dropped: string[] }> {
    const { team, findings } = await this.inspect(document);
    const { problem } = findings.find((finding) => !team || finding.problem.code === 'teamCycle') ?? {};
    if (!team || problem) throw new ProblemError(problem?.code ?? 'teamNoMembers', problem?.params);
    const { agents } = await this.#surroundings();
    return toMarkdown(team, (name) => agentOfStep(team, name, agents)?.description);
  }

  #read({ file, text }: Document): Volume {
    if (text.length > MAX_DEFINITION_BYTES)
      throw new ProblemError('fileTooLarge', { file, megabytes: MAX_DEFINITION_BYTES / 1e6 });
    return readTeam({ file, source: this.#library.sourceOf(file) }, text);
  }

  async #surroundings(): Promise<Surroundings> {
    const workspace = workspaceAt(this.#services, this.#workspace);
    const { agents } = await loadAgents(this.#services, workspace);
    return { agents, library: this.#library, workspace };
  }
}
