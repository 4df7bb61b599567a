export const STOP_KEY = 'Ctrl+Alt+S';
/** At the top of the screen, and lower than a browser's toolbar, so that it never lies over a page. */
export const BANNER_SIZE = { width: 640, height: 28 };

export interface BannerState {
  text: string;
  colour: string;
  /** While it is, the agent sends no input, so whatever arrives is the person's. */
  isPaused: boolean;
}

/** Tells the person that an agent has their desktop. */
export interface Banner extends AsyncDisposable {
  /** False if the stop key could not be had. */
  show(state: BannerState): Promise<boolean>;
}

/** `stop` is for the stop key. */
export type OpenBanner = (stop: () => void) => Banner;

/** Keeps a request and an agent's input on the person's desktop from being there at once, so no agent can answer one. */
export class Presence implements AsyncDisposable {
  /** The interface's own banner, if it has one. */
  openBanner?: OpenBanner;
  #requests = 0;
  #input?: Promise<unknown>;

  get isAsking(): boolean {
    return this.#requests > 0;
  }

  /** What a request has to wait for before it is shown. */
  get input(): Promise<unknown> | undefined {
    return this.#input;
  }

  /** No input starts until the result is disposed of. */
  asking(): Disposable {
    this.#requests++;
    return {
      [Symbol.dispose]: () => {
        this.#requests--;
      },
    };
  }

  /** Only for when nothing is being asked. */
  sending<T>(input: Promise<T>): Promise<T> {
    this.#input = input.catch(() => {}).finally(() => (this.#input = undefined));
    return input;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#input;
  }
}
