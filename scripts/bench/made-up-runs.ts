// A seeded record of runs, with about the size and variety of real ones: words by Zipf's law, identifiers and Chinese.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { builtinAgent } from '../../agents/definitions/agents.ts';
import { Store } from '../../agents/store/store.ts';
import { type EventBody, ROOT_AGENT } from '../../shared/events.ts';

const DAY_MS = 86_400_000;
const COMMON = 'the to of and in test file error return const import function build page user login chart'.split(' ');
const SYLLABLES = 'ba con de ex fi ga ho in jo ka lu me no pre qui re sta ti un ver wa zo'.split(' ');
const HANZI = '登录页面修复错误测试用户订单支付图表数据接口服务配置部署检查搜索权限缓存日志文件模块请求';
const MODELS = ['large-model', 'large-model', 'small-model', 'local-model'];
const SUBAGENTS = ['explore', 'general', 'browser', 'code-review'];

let seed = 1;
const random = (): number => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;
const below = (count: number): number => Math.floor(random() * count);
const pick = (list: ArrayLike<string>): string => list[below(list.length)] ?? '';
const times = <T>(count: number, make: () => T): T[] => Array.from({ length: count }, make);

const VOCABULARY = [...COMMON, ...times(50_000, () => times(2 + below(3), () => pick(SYLLABLES)).join(''))];
const word = (): string => VOCABULARY[Math.floor(VOCABULARY.length ** random()) - 1] ?? '';
const words = (count: number): string => times(count, word).join(' ');
const identifier = (): string => `${word()}${word().replace(/./, (first) => first.toUpperCase())}`;
const sentence = (count: number): string =>
  random() < 0.3 ? times(count * 2, () => pick(HANZI)).join('') : words(count);
const output = (): string => times(1 + below(16), () => `${words(5)} ${identifier()}(${below(100)});`).join('\n');

const definitions = await Promise.all(['default', ...SUBAGENTS].map(builtinAgent));

function* jobOf(agentId: string, model: string, steps: number, status: 'done' | 'failed'): Generator<EventBody> {
  yield { type: 'agent.assigned', agentId, maxSteps: 50 };
  yield { type: 'agent.started', agentId };
  for (let step = 0; step < steps; step++) {
    const input = 3000 + (step % 50) * 400;
    const usage = { input, cacheRead: step > 0 ? input - 400 : 0, cacheWrite: 0, output: 40 + below(300) };
    const cost = model === 'local-model' ? undefined : (usage.output * 10 + input / 3) / 1e6;
    const [name, values] =
      random() < 0.5 ? ['read', { path: `src/${word()}/${identifier()}.ts` }] : ['bash', { command: words(4) }];
    const call = { id: `call_${step}`, name, arguments: JSON.stringify(values) };
    const message = { role: 'assistant' as const, text: random() < 0.4 ? sentence(15) : '', calls: [call] };
    yield { type: 'model.replied', agentId, message, model, usage, cost };
    yield { type: 'tool.started', agentId, callId: call.id };
    yield { type: 'tool.ended', agentId, callId: call.id, result: { text: output() } };
  }
  yield { type: 'agent.ended', agentId, status, text: sentence(30) };
}

function* eventsOf(title: string, steps: number, status: 'done' | 'failed'): Generator<EventBody> {
  const model = pick(MODELS);
  const [root, helper] = [definitions[0], definitions[1 + below(SUBAGENTS.length)]];
  if (!root || !helper) return;
  const agentId = `${helper.name}-1`;
  yield { type: 'agent.created', agentId: ROOT_AGENT, definition: root, system: words(600), tools: root.tools };
  for (let turn = 0; turn < 2; turn++) {
    yield { type: 'turn.started', autonomy: 'auto', options: {} };
    yield {
      type: 'message.added',
      agentId: ROOT_AGENT,
      sender: 'user',
      message: { role: 'user', text: turn ? sentence(12) : title },
    };
    const job = [...jobOf(ROOT_AGENT, model, Math.ceil(steps / 3), turn ? status : 'done')];
    yield* job.slice(0, -1);
    if (turn === 0) {
      yield {
        type: 'agent.created',
        agentId,
        parentId: ROOT_AGENT,
        definition: helper,
        system: words(400),
        tools: helper.tools,
      };
      yield { type: 'message.added', agentId, sender: 'parent', message: { role: 'user', text: sentence(40) } };
      yield* jobOf(agentId, model, Math.ceil(steps / 3), random() < 0.05 ? 'failed' : 'done');
    }
    yield* job.slice(-1);
    yield { type: 'turn.ended', status: turn ? status : 'done', text: '' };
  }
}

/** Fills `root/home` with runs of 100 events on average, over 20 folders and 90 days. The last has 5,000. */
export function makeUpRuns(root: string, count: number): void {
  const store = new Store(join(root, 'home', 'cadre.db'));
  for (let number = 1; number <= count; number++) {
    const workspace = join(root, `project-${number % 20}`);
    mkdirSync(workspace, { recursive: true });
    const title = number === count ? 'The longest run' : sentence(6);
    const status = random() < 0.15 ? 'failed' : 'done';
    let at = Math.round(Date.now() - (1 - number / count) * 90 * DAY_MS - DAY_MS / 8);
    store.atomically(() => {
      const runId = store.createRun(workspace, title, random() < 0.3 ? 'task' : 'chat');
      let seq = 0;
      for (const body of eventsOf(title, number === count ? 1660 : 1 + below(52), status)) {
        at += below(body.type === 'model.replied' ? 4000 : body.type === 'tool.ended' ? 900 : 5);
        const event = { ...body, runId, seq: ++seq, at };
        if (body.type === 'turn.ended') store.appendWithStatus(event, JSON.stringify(body), status);
        else store.append(event, JSON.stringify(body));
      }
      store.releaseRun(runId);
    });
  }
  store.close();
}
