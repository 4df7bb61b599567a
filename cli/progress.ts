import type { Engine } from '../shared/engine-api.ts';
import { type AnyEvent, type Outcome, ROOT_AGENT } from '../shared/events.ts';
import { foldRun } from '../shared/fold-run.ts';
import { problemOf } from '../shared/problems.ts';
import { openProposals } from '../shared/proposals.ts';
import type { AgentView, OpenRequest, RunView, ToolItem } from '../shared/run-view.ts';
import { isTeamEvent } from '../shared/teams/view.ts';
import { callLine, resultLines, spendText } from './lines.ts';
import { answerFrom, requestLines, requestPrompt } from './requests.ts';
import { teamLines } from './team-lines.ts';
import { paint, Terminal } from './terminal.ts';
import { inert, type Words } from './words.ts';

// The live line is redrawn in place, so it has to fit the screen.
const LONGEST_PARTIAL_LINE = 600;

interface Options {
  workspace: string;
  /** The run before this turn. */
  view: RunView;
  /** Whether the user can type: answers to requests, and messages to the agent. */
  interactive: boolean;
  /** Whether the agent's words stream into the log. If not, the answer is printed apart from it. */
  showsAnswer: boolean;
}

/** A turn as it happens, for a person at a terminal. */
export class Progress {
  hasShownAnswer = false;
  readonly #engine: Engine;
  readonly #words: Words;
  readonly #options: Options;
  readonly #terminal = new Terminal();
  readonly #startedAt = Date.now();
  readonly #unsubscribe: () => void;
  /** The agents whose start was shown. Those of a team are shown as its steps. */
  readonly #delegated = new Set<string>();
  #view: RunView;
  #runId = '';
  #ticker?: NodeJS.Timeout;
  #shownRequest?: string;
  /** What the user was typing when a request came up. It is no answer to that. */
  #setAside = '';
  #inputEnded = false;
  /** Streamed text that is not yet a whole line. */
  #partialLine = '';

  constructor(engine: Engine, words: Words, options: Options) {
    this.#engine = engine;
    this.#words = words;
    this.#options = options;
    this.#view = options.view;
    this.#unsubscribe = engine.subscribe((event) => {
      this.#runId = event.runId;
      this.#view = foldRun(this.#view, [event]);
      this.#show(event);
      this.#refresh();
    });
  }

  close(): void {
    this.#unsubscribe();
    clearInterval(this.#ticker);
    this.#terminal.close();
  }

  summarize(runId: string, { status, checked }: Outcome): void {
    if (openProposals(this.#view).length > 0) this.#terminal.log(this.#words.say('applyHint', { id: runId }));
    const parts = [
      this.#words.say(`status.${status}`),
      ...(checked ? [this.#words.say(`checked.${checked}`)] : []),
      `${this.#seconds()} s`,
      spendText(this.#view.spend, this.#words),
      `cadre resume ${runId}`,
    ];
    this.#terminal.log(paint('dim', parts.join(' · ')));
  }

  #show(event: AnyEvent): void {
    const words = this.#words;
    const { workspace, interactive, showsAnswer } = this.#options;
    if (isTeamEvent(event)) return teamLines(event, this.#view, words).forEach((line) => this.#terminal.log(line));
    switch (event.type) {
      case 'turn.started':
        if (!interactive || this.#ticker) return;
        this.#terminal.listen(
          (line) => this.#onLine(line),
          () => (this.#inputEnded = true),
        );
        this.#ticker ??= setInterval(() => this.#refresh(), 1000);
        return;
      case 'model.delta':
        if (event.agentId === ROOT_AGENT && event.part === 'text' && showsAnswer) this.#stream(event.text);
        return;
      case 'model.replied':
        if (event.agentId !== ROOT_AGENT) return;
        this.#endStream();
        if (!showsAnswer && event.message.calls.length > 0 && event.message.text.trim())
          this.#terminal.log(inert(event.message.text.trim()));
        return;
      case 'model.retrying': {
        this.#endStream();
        const wait = words.say('retrying', { seconds: Math.ceil(event.waitMs / 1000) });
        return this.#log(event.agentId, [paint('yellow', `↻ ${wait} ${inert(words.problem(event.problem))}`)]);
      }
      case 'model.switched': {
        this.#endStream();
        const news = words.ofModels('switched', { from: event.from, to: event.to });
        return this.#log(event.agentId, [paint('yellow', inert(`⇄ ${news}: ${words.problem(event.problem)}`))]);
      }
      case 'agent.assigned': {
        const parentId = this.#view.agents[event.agentId]?.parentId;
        const item = parentId && this.#call(parentId, event.callId);
        if (item) this.#delegated.add(event.agentId);
        if (item) this.#log(parentId, [`${paint('cyan', `▸ ${event.agentId}`)} ${callLine(item, workspace, words)}`]);
        return;
      }
      case 'agent.ended':
        if (!this.#delegated.has(event.agentId)) return;
        return this.#log(event.agentId, [
          paint(event.status === 'done' ? 'green' : 'red', `■ ${words.say(`status.${event.status}`)}`),
        ]);
      case 'tool.ended': {
        const item = this.#call(event.agentId, event.callId);
        const toldByChild = item?.childId && !item.escalation && !event.result.problem;
        if (item && !toldByChild) this.#log(event.agentId, resultLines(item, event.result, workspace, words));
        return;
      }
      case 'proposal.applied': {
        const item = this.#view.agents[event.agentId]?.items.find(({ key }) => key === event.key);
        if (item?.kind === 'tool') this.#log(ROOT_AGENT, resultLines(item, event.result, workspace, words));
        return;
      }
      case 'history.compacted':
        return this.#log(event.agentId, [paint('dim', words.say('compacted'))]);
      case 'checkpoint.failed':
        return this.#log(ROOT_AGENT, [paint('yellow', `! ${inert(words.problem(event.problem))}`)]);
      case 'browser.escalated':
        return this.#log(event.agentId, [paint('yellow', `⇢ ${words.say('escalated')}`)]);
      case 'check.ended': {
        const mark = event.passed ? paint('green', '✓') : paint('red', '✗');
        const output = event.passed ? [] : inert(event.output).split('\n').slice(-10);
        return this.#log(ROOT_AGENT, [
          `${mark} ${paint('bold', words.say('check'))} ${inert(event.command)}`,
          ...output.map((line) => paint('dim', `  ${line}`)),
        ]);
      }
      default:
    }
  }

  #log(agentId: string, lines: string[]): void {
    const label = agentId === ROOT_AGENT ? '' : paint('cyan', `  ${agentId} │ `);
    this.#terminal.log(lines.map((line) => label + line).join('\n'));
  }

  #stream(text: string): void {
    const lines = (this.#partialLine + text).split('\n');
    this.#partialLine = lines.pop() ?? '';
    this.hasShownAnswer = true;
    if (lines.length > 0) this.#terminal.log(inert(lines.join('\n')));
  }

  #endStream(): void {
    if (this.#partialLine) this.#stream('\n');
  }

  #call(agentId: string, callId: string | undefined): ToolItem | undefined {
    return this.#view.agents[agentId]?.items.findLast(
      (item): item is ToolItem => item.kind === 'tool' && item.call.id === callId,
    );
  }

  /** The live line holds the oldest open request or, with none, who is doing what. */
  #refresh(): void {
    if (!this.#options.interactive) return;
    const [open] = this.#view.requests;
    if (open) return this.#showRequest(open);
    if (this.#shownRequest) this.#terminal.swapTyped(this.#setAside);
    this.#shownRequest = undefined;
    const busy = Object.values(this.#view.agents).filter(({ status }) => status === 'working');
    const doing = busy
      .filter((agent) => !busy.some(({ parentId }) => parentId === agent.id))
      .map((agent) => this.#activity(agent));
    const streaming = this.#partialLine && `${inert(this.#partialLine.slice(-LONGEST_PARTIAL_LINE))}\n`;
    const status = paint('dim', `${this.#seconds()} s · ${inert(doing.join(' · ')).slice(0, 60)} › `);
    this.#terminal.setLiveLine(streaming + status);
  }

  #showRequest({ requestId, agentId, callId, request }: OpenRequest): void {
    if (this.#inputEnded) return void this.#engine.answer(this.#runId, requestId, { kind: 'refuse' });
    if (requestId !== this.#shownRequest) {
      const typed = this.#terminal.swapTyped('');
      if (!this.#shownRequest) this.#setAside = typed;
      this.#shownRequest = requestId;
      const agent = agentId === ROOT_AGENT ? (this.#view.agents[agentId]?.name ?? '') : agentId;
      const asker = { agent, item: this.#call(agentId, callId), workspace: this.#options.workspace };
      this.#terminal.log(requestLines(request, asker, this.#words).join('\n'));
    }
    this.#terminal.setLiveLine(`${requestPrompt(request, this.#words)} › `);
  }

  #activity({ id, name, items, parentId }: AgentView): string {
    const running = items.slice(-20).findLast((item): item is ToolItem => item.kind === 'tool' && !item.result);
    return `${parentId ? id : name}: ${running?.call.name ?? this.#words.say('thinking')}`;
  }

  #onLine(line: string): void {
    const [open] = this.#view.requests;
    if (open) return void this.#engine.answer(this.#runId, open.requestId, answerFrom(line, open.request));
    if (!line.trim()) return;
    this.#engine.steer(this.#runId, ROOT_AGENT, { text: line }).then(
      () => this.#terminal.log(paint('dim', this.#words.say('queued'))),
      (error: unknown) => this.#terminal.log(inert(this.#words.problem(problemOf(error)))),
    );
  }

  #seconds(): number {
    return Math.round((Date.now() - this.#startedAt) / 1000);
  }
}
