import { type Command, Option } from 'commander';
import { DEFAULT_CYCLES, DEFAULT_PAUSE_SECONDS, FOLLOWED_ENDINGS } from '../../shared/tasks/spec.ts';
import { addHost, amount, autonomyOption, collect, count, cwdOption } from '../options.ts';
import type * as Actions from './actions.ts';
import type { TaskFlags } from './flags.ts';

const TRIGGERS = ['manual', 'cron', 'onChange', 'onCommit', 'after', 'continuous'];

function trigger(flags: string, description: string): Option {
  const option = new Option(flags, description);
  return option.conflicts(TRIGGERS.filter((name) => name !== option.attributeName()));
}

function withTaskOptions(command: Command): Command {
  return command
    .argument('<name>')
    .option('--prompt <text>', 'the job')
    .addOption(cwdOption())
    .option('--agent <name>', 'the agent to give it to')
    .addOption(new Option('--team <name>', 'the team to give it to').conflicts('agent'))
    .option('--input <name=value>', "one of the team's inputs; may be repeated", collect)
    .option('--check <command>', 'runs first, and a model is called only if it fails')
    .addOption(new Option('--browser-check <name>', 'the same, with a saved browser check').conflicts('check'))
    .addOption(trigger('--manual', 'start only by hand (the default)'))
    .addOption(trigger('--cron <expression>', 'start on a schedule, such as "0 9 * * 1-5"'))
    .option('--time-zone <zone>', "of the schedule (default: this machine's)")
    .addOption(trigger('--on-change <glob>', 'start when these files change; may be repeated').argParser(collect))
    .addOption(trigger('--on-commit', 'start on a new commit'))
    .addOption(trigger('--after <task>', 'start when another task ends'))
    .addOption(new Option('--when <ending>', 'how it must have ended (default: done)').choices(FOLLOWED_ENDINGS))
    .addOption(trigger('--continuous', 'work in cycles, until the check passes or the budget ends'))
    .option('--pause <seconds>', `between cycles (default: ${DEFAULT_PAUSE_SECONDS})`, amount)
    .option('--cycles <n>', `the most cycles (default: ${DEFAULT_CYCLES})`, count)
    .option('--dollars <n>', 'the most to spend in one run', amount)
    .option('--minutes <n>', 'the longest to work in one run or cycle', amount)
    .addOption(autonomyOption())
    .option('--allow-host <host>', 'a host that it may reach; may be repeated', addHost)
    .option('--allow-command <rule>', 'a command that it may run unasked; may be repeated', collect)
    .option('--allow-unsandboxed', 'let `auto` run commands that no sandbox confines')
    .option('--in-place', 'edit the folder itself, not a copy whose result waits in the inbox');
}

export function addTasksCommand(program: Command, exitWith: (code: number) => void): void {
  const tasks = program.command('tasks').description('jobs that run by themselves, or from the tray');
  const act = async (work: (actions: typeof Actions) => Promise<number>): Promise<void> =>
    exitWith(await work(await import('./actions.ts')));
  const named = (name: string, description: string): Command =>
    tasks.command(name).description(description).argument('<name>');

  tasks
    .command('list', { isDefault: true })
    .description('list the tasks, with what each is doing')
    .option('--json', 'print them as JSON')
    .action((flags: { json?: true }) => act(({ list }) => list(flags)));
  withTaskOptions(tasks.command('add').description('save a task')).action((name: string, flags: TaskFlags) =>
    act(({ save }) => save(name, flags, 'new')),
  );
  withTaskOptions(tasks.command('edit').description('change what is given, and keep the rest'))
    .option('--name <name>', 'a new name')
    .option('--no-in-place', 'edit a copy')
    .option('--no-allow-unsandboxed', 'take that right back')
    .action((name: string, flags: TaskFlags) => act(({ save }) => save(name, flags, 'old')));
  named('run', 'run a task here and now')
    .option('--json', 'print one event a line')
    .action((name: string, flags: { json?: true }) => act(({ run }) => run(name, flags)));
  for (const [verb, description] of [
    ['start', 'queue a task, for the app or `serve` to run'],
    ['stop', 'stop a task, wherever it runs'],
    ['enable', "switch a task's trigger on"],
    ['disable', "switch a task's trigger off"],
    ['remove', 'delete a task'],
  ] as const)
    named(verb, description).action((name: string) => act(({ operate }) => operate(verb, name)));
  named('answer', 'answer what a parked task asks')
    .argument('<answer...>', 'yes, always, no, or words')
    .action((name: string, words: string[]) => act(({ answer }) => answer(name, words.join(' '))));
  tasks
    .command('pause')
    .description('start no task, and hold those under way')
    .action(() => act(({ pause }) => pause(true)));
  tasks
    .command('resume')
    .description('end the pause')
    .action(() => act(({ pause }) => pause(false)));
  tasks
    .command('serve')
    .description('run the tasks, with no window')
    .action(async () => exitWith(await (await import('./serve.ts')).serve()));

  for (const [verb, id, description] of [
    ['inbox', '[id]', "list the results that wait for review, or show one's changes"],
    ['apply', '<id>', 'merge a result into its folder'],
    ['drop', '<id>', 'throw a result away'],
  ] as const)
    tasks
      .command(verb)
      .description(description)
      .argument(id, 'the id of its run')
      .action(async (runId: string) => exitWith(await (await import('./inbox.ts'))[verb](runId)));
}
