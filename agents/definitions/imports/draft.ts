import { type AgentDefinition, type RuleList, TOOL_NAMES } from '../../../shared/agent.ts';
import type { z } from 'zod';
import { type Document, originOf } from '../document.ts';
import { type Fault, Fields } from '../fields.ts';
import type { Reading } from '../reading.ts';
import { toolsAmong, WRITING_TOOLS } from '../tool-names.ts';
import { list, words } from '../values.ts';

export type Patterns = RuleList['patterns'];
type Traits = Partial<AgentDefinition> & Pick<AgentDefinition, 'name'>;

const SUBJECTS: Record<string, RuleList['on']> = {
  bash: 'command',
  read: 'read',
  write: 'write',
  edit: 'write',
  webfetch: 'fetch',
  mcp: 'mcp',
};
const SEARCHING = ['list', 'glob', 'grep'];

/** An imported agent on its way to a definition. It starts with all that its tool could give, and can only lose. */
export class Draft {
  /** Where restrictions are being read from, and in the end those of the agent itself. */
  fields: Fields;
  readonly #tools: Set<string>;
  readonly #rules: RuleList[] = [];
  readonly #limits: Pick<AgentDefinition, 'readOnly' | 'neverAsks' | 'delegates'> = {
    readOnly: false,
  };

  constructor(fields: Fields, tools: string[]) {
    this.fields = fields;
    this.#tools = new Set([...tools, 'process']);
  }

  /** What `restrict` holds any agent to, as rules for an import's delegates. Nothing that it notes is kept. */
  static rulesForAnyAgent([document]: Document[], restrict: (anyAgent: Draft) => void): RuleList[] | undefined {
    if (!document) return undefined;
    const anyAgent = new Draft(new Fields(document, {}), Object.keys(SUBJECTS));
    restrict(anyAgent);
    for (const [tool, on] of Object.entries(SUBJECTS))
      if (!anyAgent.#tools.has(tool)) anyAgent.addRules(on, [{ match: '*', action: 'deny' }]);
    return anyAgent.#rules.length > 0 ? anyAgent.#rules : undefined;
  }

  keepOnly(tools: string[]): void {
    this.remove([...this.#tools].filter((tool) => tool !== 'process' && !tools.includes(tool)));
  }

  remove(tools: string[]): void {
    for (const tool of tools) this.#tools.delete(tool);
  }

  /** The value of a restricting field. If it makes no sense, nobody can say what it forbids, so all tools go. */
  restriction<T>(key: string, schema: z.ZodType<T>, fields = this.fields): T | undefined {
    const { value, faults } = fields.check(key, schema);
    for (const fault of faults) this.lock(fault, fields);
    return value;
  }

  lock(fault: Fault, fields = this.fields): void {
    fields.report(fault, 'agentRestrictionUnreadable', 'warning');
    this.#tools.clear();
  }

  /** For a limit on a tool that Cadre has no means to keep. */
  giveUp(tools: string[], key: string, rule: string, fields = this.fields): void {
    for (const tool of TOOL_NAMES.filter((name) => tools.includes(name) && this.#tools.has(name)))
      fields.warn(key, 'agentToolRemoved', { tool, rule }, rule);
    this.remove(tools);
  }

  /** Holds a tool to patterns of which the last match decides. False if Cadre cannot, for that tool. */
  restrict(tool: string, written: Patterns): boolean {
    const patterns = written.length > 0 ? effective(written) : written;
    const [first, ...rest] = patterns;
    if (!first || !this.#tools.has(tool)) return true;
    const on = SUBJECTS[tool];
    if (first.match === '*' && patterns.every(({ action }) => action === 'deny')) this.remove([tool]);
    else if (on) this.addRules(on, patterns);
    else if (SEARCHING.includes(tool) && first.match === '*' && rest.length === 0) this.addRules('read', patterns);
    else if (
      tool === 'task' &&
      first.match === '*' &&
      rest.length > 0 &&
      rest.every(({ action }) => action === 'allow')
    )
      this.delegateOnlyTo(rest.map(({ match }) => match));
    else return false;
    return true;
  }

  addRules(on: RuleList['on'], written: Patterns): void {
    const rules = { on, patterns: effective(written) };
    const isKnown = this.#rules.some((each) => JSON.stringify(each) === JSON.stringify(rules));
    if (rules.patterns.length > 0 && !isKnown) this.#rules.push(rules);
  }

  delegateOnlyTo(names: string[]): void {
    const before = this.#limits.delegates;
    this.#limits.delegates = before?.filter((name) => names.includes(name)) ?? names;
    if (this.#limits.delegates.length === 0) this.remove(['task']);
  }

  makeReadOnly(): void {
    this.#limits.readOnly = true;
    this.remove(WRITING_TOOLS);
  }

  neverAsk(): void {
    this.#limits.neverAsks = true;
    this.remove(['ask']);
  }

  /** The description, model and instructions are taken from the usual fields, unless `traits` has them. */
  finish(traits: Traits): Reading & { definition: AgentDefinition } {
    const { document, path, notes } = this.fields;
    const description = traits.description ?? this.fields.get('description', words) ?? '';
    if (!description) this.fields.warn('description', 'agentNoDescription');
    const writtenModel = 'writtenModel' in traits ? traits.writtenModel : modelIn(this.fields);
    const definition: AgentDefinition = {
      instructions: document.body ?? '',
      browser: 'type',
      ...traits,
      ...this.#limits,
      ...originOf(document),
      ...(this.#rules.length > 0 && { rules: this.#rules }),
      description,
      writtenModel,
      tools: toolsAmong(this.#tools).filter((tool) => this.#tools.has(tool)),
      warnings: notes.map(({ problem }) => problem),
    };
    return { document, path, name: traits.name, definition, notes };
  }
}

/** As written; of a list, the first. */
export function modelIn(fields: Fields): string | undefined {
  const model = Array.isArray(fields.raw('model')) ? fields.get('model', list)?.[0] : fields.get('model', words);
  return model && model.toLowerCase() !== 'inherit' ? model : undefined;
}

/** Less what a later catch-all hides, and the allowances that come before any restriction. */
function effective(written: Patterns): Patterns {
  const patterns = written.map(({ match, action }) => ({
    match: /^\*+$/.test(match) || (action !== 'allow' && match === '**/*') ? '*' : match,
    action,
  }));
  const visible = patterns.slice(
    Math.max(
      0,
      patterns.findLastIndex(({ match }) => match === '*'),
    ),
  );
  const start = visible.findIndex(({ action }) => action !== 'allow');
  return start < 0 ? [] : visible.slice(start);
}
