import type { Dialog, Frame, Page } from 'playwright';
import { ProblemError } from '../../shared/problems.ts';
import type { ScreenView, ToolResult } from '../../shared/results.ts';
import { Dialogs } from '../browser/dialogs.ts';
import { authorizeFrames, authorizeKeys, authorizePage } from '../browser/guard.ts';
import { asUntrusted } from '../browser/reply.ts';
import type { Session } from '../browser/session.ts';
import { clip } from '../browser/text.ts';
import { type ToolContext, ToolError } from '../harness/tool.ts';
import { Controls, onlyLooks, viewOf } from './controls.ts';
import type { Display } from './display.ts';
import type { Input, Point, Region } from './driver-api.ts';
import { framesAt } from './frames.ts';
import type { Hold } from './hold.ts';
import { type ComputerInput, levelOf } from './input.ts';
import { chordNamed, chordsWriting, keyInPage } from './keys.ts';
import { PageFinder } from './page-finder.ts';

const NO_MENU = 'The page has no menu of its own there.';

function describe({ action, x, y, toX, toY, text, key }: ComputerInput): string {
  if (action === 'type' || action === 'key') return `${action} ${JSON.stringify(action === 'key' ? key : text)}`;
  return action === 'drag' ? `drag from ${x}, ${y} to ${toX}, ${toY}` : `${action.replace('_', ' ')} at ${x}, ${y}`;
}

/** Mouse, keyboard and screenshots, confined to the page that one session shows, and its dialogs. */
export class Takeover implements AsyncDisposable {
  readonly session: Session;
  readonly display: Display;
  readonly #controls: Controls;
  readonly #finder: PageFinder;
  /** The page that the latest screenshot shows. */
  #shown: Page | undefined;
  #menuMayBeOpen = false;

  constructor(session: Session, display: Display) {
    this.session = session;
    this.display = display;
    this.#controls = new Controls(display);
    this.#finder = new PageFinder(display);
  }

  /** Does one action, and returns the page once it has settled. */
  async run(input: ComputerInput, hold: Hold, context: ToolContext): Promise<ToolResult> {
    const { session } = this;
    let place: Pick<ScreenView, 'at' | 'via' | 'to' | 'scroll'> = {};
    let closedMenu = false;
    let isSecret = false;
    const wentToDialog = session.dialog !== undefined;
    if (!onlyLooks(input)) {
      isSecret = await this.#authorizeKeys(input, context);
      const detail = isSecret ? 'type into a password field' : describe(input);
      const page = await authorizePage(session, context, levelOf(input), detail);
      const approved = page.url();
      await authorizeFrames(await this.#framesReached(input, page), context, levelOf(input), detail);
      place = await hold.use(context, async () => {
        // The person may have taken it elsewhere during a pause.
        if (page.url() !== approved) throw new ToolError('The page has changed.', 'Take a new screenshot.');
        const done = await this.#act(input, page, context.signal);
        closedMenu = await this.#closeBrowserMenu(page, context.signal);
        this.#menuMayBeOpen &&= input.action === 'right_click' && !closedMenu;
        return done;
      });
    }

    const page = await authorizePage(session, context);
    const shot = await hold.use(context, () => this.#capture(input, page, context));
    const dialog = this.session.dialog;
    // Errors stay in the journal, for the agent that owns the page.
    const notes = [...session.journal.notes.take(), ...(dialog ? [`${Dialogs.describe(dialog)} is open.`] : [])];
    const text = [closedMenu && NO_MENU, shot.text, notes.length > 0 && asUntrusted(notes)].filter(Boolean).join('\n');
    const view = viewOf(isSecret ? { action: input.action } : input, shot);
    const url = session.passwords.hide(clip(page.url(), 2000));
    const keys = input.action === 'key' ? keyInPage(input.key ?? '') : input.text;
    const recording = session.recorder.desktop(wentToDialog ? undefined : { ...input, ...place, text: keys }, isSecret);
    return { ...shot, text: session.passwords.hide(text), view: { ...view, ...place, url }, recording };
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#finder[Symbol.asyncDispose]();
  }

  /** Whether the action writes in a password field. If so it has been allowed. */
  async #authorizeKeys(input: ComputerInput, context: ToolContext): Promise<boolean> {
    const { action, text = '', key = '' } = input;
    if (levelOf(input) !== 'type' || this.session.dialog) return false;
    // What followed would go to a field that has not been looked at.
    if (action === 'type' && /\t/.test(text))
      throw new ToolError('A tab could leave the field or the page.', 'Click the next field instead.', 'refused');
    const written = action === 'type' ? text.replace(/\n$/, '') : key.length === 1 ? key : '';
    return authorizeKeys(written, this.session, context);
  }

  async #framesReached(input: ComputerInput, page: Page): Promise<Frame[]> {
    const { region } = this.#controls;
    if (!region || this.session.dialog || levelOf(input) === 'observe') return [];
    const { at, via, to } = this.#inCss(this.#controls.offsetsOf(input, region));
    return framesAt(
      page,
      [at, ...(via ?? []), to].filter((point) => point !== undefined),
    );
  }

  #inCss({ at, via, to }: Pick<ScreenView, 'at' | 'via' | 'to'>): Pick<ScreenView, 'at' | 'via' | 'to'> {
    const { scale } = this.#finder;
    const scaled = ({ x, y }: Point): Point => ({ x: Math.round(x / scale), y: Math.round(y / scale) });
    return { at: at && scaled(at), via: via?.map(scaled), to: to && scaled(to) };
  }

  /** Where the page is known to be without looking: nothing moves or covers a window on the private display's stage. */
  #knownRegion(page: Page): Region | undefined {
    return this.display.isPrivate && this.#shown === page ? this.#controls.region : undefined;
  }

  async #capture(input: ComputerInput, page: Page, context: ToolContext): Promise<ToolResult> {
    // A page stands still behind its dialog, so it cannot show where it is.
    const region = this.#knownRegion(page) ?? (this.session.dialog ? undefined : await this.#finder.find(page));
    if (!region) return { text: 'A dialog is open, so there is no screenshot. Press Enter for OK, or Escape.' };
    const shot = await this.#controls.capture(input, region, context);
    this.#shown = page;
    return shot;
  }

  async #act(
    input: ComputerInput,
    page: Page,
    signal: AbortSignal,
  ): Promise<Pick<ScreenView, 'at' | 'via' | 'to' | 'scroll'>> {
    const dialog = this.session.dialog;
    if (dialog) {
      await this.#actOnDialog(input, dialog, page, signal);
      if (!this.session.dialog) await this.session.during({}, async () => {});
      return {};
    }
    await this.#closeBrowserMenu(page, signal);
    const region = await this.#finder.find(page);
    const { at, via, to } = this.#inCss(this.#controls.offsetsOf(input, region));
    const scroll = at && (await page.evaluate<Point>('({ x: Math.round(scrollX), y: Math.round(scrollY) })'));
    const real = this.#controls.pointerInput(input, region) ?? this.#keyInput(input);
    this.#menuMayBeOpen = input.action === 'right_click';
    if (real) await this.#send(real, region, signal);
    else await this.session.during({}, () => this.#keysThroughBrowser(input, page, signal));
    return { at, via, to, scroll };
  }

  async #send(input: Input, region: Region, signal: AbortSignal): Promise<void> {
    let sending: Promise<void> | undefined;
    await this.session.during({}, () => (sending = this.#controls.send(input, region, signal)));
    // A dialog ends the wait above before the input is over.
    await sending;
  }

  /** Real keys, where they are sure to reach the page: only the private display has a US layout and no other window. */
  #keyInput({ action, key = '', text = '' }: ComputerInput): Input | undefined {
    if (!this.display.isPrivate) return undefined;
    const chords = action === 'key' ? [chordNamed(key)] : chordsWriting(text);
    return chords && { kind: 'keys', chords };
  }

  /** The browser's own input takes any character and, unlike pasting, leaves the clipboard alone. */
  async #keysThroughBrowser(
    { action, key = '', text = '' }: ComputerInput,
    page: Page,
    signal: AbortSignal,
  ): Promise<void> {
    for (const piece of action === 'key' ? [keyInPage(key)] : text) {
      signal.throwIfAborted();
      await (action === 'key' ? page.keyboard.press(piece) : page.keyboard.type(piece));
    }
  }

  async #actOnDialog(input: ComputerInput, dialog: Dialog, page: Page, signal: AbortSignal): Promise<void> {
    const region = this.#knownRegion(page);
    if (region) {
      const real = this.#controls.pointerInput(input, region) ?? this.#keyInput(input);
      // The menu of its field would paste the clipboard, and keys after its last would reach the page unchecked.
      if (input.action === 'right_click' || /\t|\n[^]/.test(input.text ?? ''))
        throw new ToolError('A dialog is open.', 'Answer it first, with one line at most.');
      return this.#controls.send(real ?? { kind: 'text', text: input.text ?? '' }, region, signal);
    }
    const { dialogs } = this.session;
    const key = input.action === 'key' ? keyInPage(input.key ?? '') : undefined;
    if (key === 'Escape') return dialogs.close(dialog, false);
    if (key === 'Enter') return dialogs.close(dialog, true);
    if (input.action === 'type' && dialog.type() === 'prompt') return dialogs.close(dialog, true, input.text);
    throw new ToolError('A dialog is open.', 'Press Enter for OK or Escape to cancel. Typing answers a prompt.');
  }

  /** The browser's own menu leads out of the page, to its developer tools and to saving files. */
  async #closeBrowserMenu(page: Page, signal: AbortSignal): Promise<boolean> {
    const region = this.#controls.region;
    if (!this.#menuMayBeOpen || !region || this.session.dialog || !(await this.#finder.isCovered(page))) return false;
    await this.#controls.send({ kind: 'keys', chords: [['Escape']] }, region, signal);
    if (await this.#finder.isCovered(page)) throw new ProblemError('desktopPageHidden');
    return true;
  }
}
