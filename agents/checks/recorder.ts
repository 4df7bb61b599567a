// Notes, with each browser call that worked, the steps that would repeat it. It asks the browser nothing.
import { randomUUID } from 'node:crypto';
import type { Locator, Recording, Step } from '../../shared/checks.ts';
import type { ToolResult } from '../../shared/results.ts';
import { addressToOpen, workspaceFile } from '../browser/address.ts';
import { differ } from '../browser/describe.ts';
import type { BrowserInput } from '../browser/input.ts';
import { soundsSecret } from '../browser/passwords.ts';
import type { Handle } from '../browser/refs.ts';
import type { Session } from '../browser/session.ts';
import { type Snapshot, wordsOf } from '../browser/snapshot.ts';
import { comparable } from '../browser/text.ts';
import { realPath, shortPath } from '../files/real-path.ts';
import type { ToolContext } from '../harness/tool.ts';
import { type DesktopDeed, desktopStep } from './desktop-step.ts';
import { isSteady, locatorOf } from './locators.ts';
import { mapTexts, Variables } from './variables.ts';

/** The keys of a step whose words came from the page or the agent. */
const FREE_TEXT = /^(open|expect|gone|name|row|shows|url|server)$/;

/** A line of text that `after` has and `before` did not. */
function newWords(before: Snapshot | undefined, after: Snapshot | undefined): string | undefined {
  if (!after || before === after) return undefined;
  const old = before ? comparable(wordsOf(before)) : '';
  const texts = [
    ...after.lines.filter(({ handle }) => !handle).map(({ text }) => text.replace(/^#+ /, '')),
    after.title,
  ];
  return texts.find((text) => /^[^(].{1,99}$/.test(text) && isSteady(text) && !old.includes(comparable(text)));
}

/** A file of the workspace goes by its path there, so that the check works in any checkout. */
function portable(url: URL, context: ToolContext): string {
  const file = url.protocol === 'file:' ? workspaceFile(url, context) : undefined;
  return file ? `./${shortPath(context.workspace, file)}` : url.href;
}

export class Recorder {
  /** Whether the keys of the call under way go to a password field. */
  keysAreSecret = false;
  /** Whether the call under way failed for the third time, so that whatever was done was desktop control's doing. */
  hasEscalated = false;
  /** How a dialog was closed, which a click on it does not tell. */
  lastAnswer: { result: boolean; userInput: string } | undefined;
  readonly #session: Session;
  readonly #variables = new Variables();
  #aimed: { locator: Locator; isSecret: boolean }[] = [];
  #before: Snapshot | undefined;
  #failures = 0;
  #followsDesktop = false;
  /** Whether a password is being typed a key at a time. */
  #isKeying = false;

  constructor(session: Session) {
    this.#session = session;
  }

  begin(): void {
    this.#aimed = [];
    this.#before = this.#session.latest;
    this.#failures = this.#session.failures.length;
    this.keysAreSecret = false;
    this.hasEscalated = false;
    this.lastAnswer = undefined;
  }

  /** Before the action, while the element is still as it was named. */
  aimAt(handle: Handle, sought?: string): void {
    const locator = locatorOf(handle, this.#session.latest, sought);
    this.#aimed.push({ locator, isSecret: handle.isPassword === true || soundsSecret(handle.name) });
  }

  finish(input: BrowserInput, result: ToolResult, context: ToolContext): ToolResult {
    const { latest, dialog } = this.#session;
    const steps = this.#hasLanded(input, result) ? this.#stepsOf(input, context) : [];
    const { action, expect, gone, text } = input;
    // Nothing was looked for while a dialog is open, and these look for it elsewhere or not at all.
    const wasMet =
      !result.failure && !dialog && !/^(patrol|find|read|console|network|inspect|screenshot|save)$/.test(action);
    const stated =
      action === 'wait' && gone ? { gone } : { expect: (expect ?? (action === 'wait' ? text : ''))?.trim() };
    if (wasMet && (stated.gone || stated.expect)) steps.push({ ...steps.pop(), ...stated });

    const isFresh = steps.length > 0 && latest && (action === 'open' || action === 'reload');
    const shows = newWords(isFresh ? undefined : this.#before, latest);
    const recording: Recording = {
      steps,
      shows: shows && this.conceal(shows) === shows ? shows : undefined,
      loaded: isFresh ? this.#loaded(new URL(latest.url), context) : undefined,
    };
    if (steps.length === 0 && !this.#followsDesktop) return result;
    this.#followsDesktop = false;
    const conceal = (words: string, key: string): string => (FREE_TEXT.test(key) ? this.conceal(words) : words);
    return { ...result, recording: mapTexts(recording, conceal) };
  }

  conceal(text: string): string {
    return this.#session.passwords.hide(this.#variables.conceal(text));
  }

  /** For an action of desktop control that was done. With no `deed` it went to a dialog, and only the answer counts. */
  desktop(deed: DesktopDeed | undefined, isSecret: boolean): Recording {
    const answer = this.lastAnswer;
    this.lastAnswer = undefined;
    this.#followsDesktop = true;
    if (!deed) return { steps: answer ? [this.#answering(answer.result, answer.userInput || undefined)] : [] };
    if (isSecret && deed.action === 'key') return { steps: this.#secretKey() };
    this.#isKeying = false;
    const conceal = (line: string): string =>
      isSecret ? this.#variables.for(line, 'password') : this.#variables.concealTyped(line);
    return {
      steps: desktopStep(deed.action === 'type' ? { ...deed, text: deed.text?.replace(/.+/g, conceal) } : deed),
    };
  }

  #answering(accepts: boolean | undefined, text: string | undefined): Step {
    return { dialog: accepts ? 'accept' : 'dismiss', text: text && this.#variables.concealTyped(text) };
  }

  /** An action that missed its `expect` is kept if it changed the page, since the later ones start from there. */
  #hasLanded({ action }: BrowserInput, result: ToolResult): boolean {
    const { failures, latest } = this.#session;
    if (this.hasEscalated) return false;
    if (!result.failure) return true;
    if (/^(open|reload|back|tab|resize)$/.test(action)) return !this.#session.dialog;
    const isLanded = action === 'dialog' || (failures.length > this.#failures && failures.at(-1)?.landed === true);
    return isLanded && this.#before !== undefined && latest !== undefined && differ(this.#before, latest);
  }

  #loaded(url: URL, context: ToolContext): Recording['loaded'] {
    const server = context.shells.processes.find(({ ports }) => ports.includes(Number(url.port)));
    return { url: portable(url, context), server: server?.command };
  }

  #stepsOf(input: BrowserInput, context: ToolContext): Step[] {
    const { action, text = '', submit, mouse, accept, key = '' } = input;
    const [first, second] = this.#aimed.map(({ locator }) => locator);
    const typing = (value: string, at: number): Step => {
      const { locator, isSecret } = this.#aimed[at] ?? {};
      const isHidden = isSecret && value && !/^(checkbox|radio|switch)$/.test(locator?.role ?? '');
      const label = soundsSecret(locator?.name ?? '') ? (locator?.name ?? '') : 'password';
      return {
        type: locator,
        text: isHidden ? this.#variables.for(value, label) : this.#variables.concealTyped(value),
      };
    };
    if (!this.keysAreSecret) this.#isKeying = false;
    switch (action) {
      case 'open':
        return [{ open: portable(addressToOpen(input.url ?? '', context), context) }];
      case 'click':
        return [{ click: first, mouse, accept }];
      case 'hover':
        return [{ hover: first }];
      case 'download':
        return [{ download: first, accept }];
      case 'type':
      case 'fill': {
        const steps = (action === 'fill' && input.fields ? input.fields : [{ text }]).map((each, at) =>
          typing(each.text, at),
        );
        return [...steps.slice(0, -1), { ...steps.at(-1), submit, accept }];
      }
      case 'select':
        return [{ select: first, text, accept }];
      case 'drag':
        return [{ drag: first, to: second, accept }];
      case 'upload':
        return [{ upload: first, path: shortPath(context.workspace, realPath(context.cwd, input.path ?? '')), accept }];
      case 'press':
        return this.keysAreSecret ? this.#secretKey() : [{ press: key, accept }];
      case 'scroll':
        return [{ scroll: input.direction ?? 'down', in: first }];
      case 'dialog':
        return [this.#answering(accept, input.text)];
      case 'back':
      case 'reload':
        return [{ go: action }];
      case 'tab':
        return [{ tab: input.index }];
      case 'resize':
        return [{ resize: [input.width ?? 0, input.height ?? 0] }];
      default:
        return [];
    }
  }

  /** The first key stands for the whole password. */
  #secretKey(): Step[] {
    if (this.#isKeying) return [];
    this.#isKeying = true;
    return [{ press: this.#variables.for(randomUUID(), 'password') }];
  }
}
