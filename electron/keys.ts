import { readSealed, writeSealed } from '../agents/models/key-file.ts';
import type { Cipher } from './cipher.ts';

/** API keys by base URL: encrypted in `file` where the system can protect them, otherwise in memory only. */
export class KeyStore {
  readonly #file: string;
  readonly #openCipher: () => Promise<Cipher | undefined>;
  readonly #known = new Map<string, string>();

  /** `openCipher` may make the system ask for a password, so it is called only when a key is at stake. */
  constructor(file: string, openCipher: () => Promise<Cipher | undefined>) {
    this.#file = file;
    this.#openCipher = openCipher;
  }

  async canKeep(): Promise<boolean> {
    return (await this.#openCipher()) !== undefined;
  }

  /** A key that can no longer be decrypted counts as missing, so the user is asked for it again. */
  async get(baseUrl: string): Promise<string | undefined> {
    if (this.#known.has(baseUrl)) return this.#known.get(baseUrl);
    const sealed = (await readSealed(this.#file))[baseUrl];
    if (!sealed) return undefined;
    const cipher = await this.#openCipher();
    const key = await cipher?.decrypt(Buffer.from(sealed, 'base64')).catch(() => undefined);
    if (key) this.#known.set(baseUrl, key);
    return key;
  }

  async set(baseUrl: string, key: string): Promise<void> {
    this.#known.set(baseUrl, key);
    const cipher = await this.#openCipher();
    if (cipher) await writeSealed(this.#file, baseUrl, (await cipher.encrypt(key)).toString('base64'));
  }

  /** For a key that has been taken out of the file. */
  forget(baseUrl: string): void {
    this.#known.delete(baseUrl);
  }
}
