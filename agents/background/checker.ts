import type { AgentDefinition } from '../../shared/agent.ts';
import type { Check } from '../../shared/checks.ts';
import { type AgentCreated, ROOT_AGENT } from '../../shared/events.ts';
import { ProblemError } from '../../shared/problems.ts';
import { labelOfCheck, type TaskCheck } from '../../shared/tasks/spec.ts';
import { judgeByCommand, type Verdict } from '../orchestrator/check.ts';
import type { Crew } from '../orchestrator/crew.ts';
import { closeCalls } from '../orchestrator/loose-ends.ts';
import { createAgent } from '../orchestrator/roster.ts';
import type { Stage } from '../orchestrator/stage.ts';
import type { Worker } from '../orchestrator/worker.ts';
import { prompt } from '../prompts.ts';

const CHECKER: AgentDefinition = {
  name: 'check',
  description: '',
  instructions: '',
  file: '',
  source: 'builtin',
  tools: ['browser'],
  readOnly: false,
  browser: 'type',
  warnings: [],
};

/** Runs a task's check by an agent with no model, either in the workspace or in the task's copy of it. */
export class Checker {
  readonly #stage: Stage;
  readonly #crew: Crew;
  readonly #check: TaskCheck;
  readonly #saved: Check | undefined;

  static async open(stage: Stage, crew: Crew, check: TaskCheck): Promise<Checker> {
    if (check.kind === 'command') return new Checker(stage, crew, check);
    const { loadCheck } = await import('../checks/replay.ts');
    return new Checker(stage, crew, check, await loadCheck(stage.run.services, stage.run.workspace, check.name));
  }

  private constructor(stage: Stage, crew: Crew, check: TaskCheck, saved?: Check) {
    this.#stage = stage;
    this.#crew = crew;
    this.#check = check;
    this.#saved = saved;
  }

  /** A browser check that starts no server looks at a site which the copy does not change. */
  get seesCopy(): boolean {
    return !this.#saved || this.#saved.server !== undefined;
  }

  async judge(copy: string | undefined, signal: AbortSignal): Promise<Verdict | undefined> {
    const { journal } = this.#stage;
    const agent = this.#agentIn(copy);
    let verdict: Verdict | undefined;
    const { problem } = await this.#crew.employ({
      agent,
      maxSteps: 0,
      above: signal,
      needsSeat: false,
      perform: async (worker) => {
        verdict = await (this.#saved
          ? this.#replay(this.#saved, worker)
          : judgeByCommand(labelOfCheck(this.#check), worker));
        return { status: !verdict ? 'stopped' : verdict.fault ? 'failed' : 'done', text: '' };
      },
    });
    for (const event of closeCalls(journal.viewOf(agent.agentId))) journal.record(event);
    if (problem) throw new ProblemError(problem.code, problem.params);
    return verdict;
  }

  async #replay(check: Check, { supervisor, agent: { agentId } }: Worker): Promise<Verdict | undefined> {
    const { journal, run } = this.#stage;
    const { replayInput, replayOnRecord } = await import('../checks/on-record.ts');
    const name = labelOfCheck(this.#check);
    // Always the same id, so that an answer given after a restart finds its call.
    const call = { id: 'check', name: 'browser', arguments: JSON.stringify(replayInput(name)) };
    journal.record({ type: 'call.made', agentId, call });
    const replayed = await replayOnRecord(run, supervisor, { name, check, callId: call.id });
    if (!replayed || replayed.passed) return replayed && {};
    const command = `the saved browser check .cadre/checks/${name}.yaml, which Cadre replays`;
    return {
      fault: {
        evidence: prompt('prompts/check-failed', { command, verdict: 'It failed', output: replayed.text }),
        problem: { code: 'checkFailed', params: { command: name } },
      },
    };
  }

  #agentIn(copy: string | undefined): AgentCreated {
    const { agents } = this.#stage.journal;
    const known = [...agents.values()].find(
      (agent) => agent.definition.file === '' && agent.definition.name === CHECKER.name && agent.copy === copy,
    );
    const root = agents.get(ROOT_AGENT);
    // The check is the user's own, so the limits of the task's agent do not bind it.
    const parent = root && { ...root, copy, definition: CHECKER };
    return known ?? createAgent(this.#stage, { ...CHECKER, login: this.#saved?.login }, { parent });
  }
}
