import { mkdir, readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { z } from 'zod';
import type { Cipher } from './cipher.ts';

const fileSchema = z.record(z.string(), z.base64());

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
    const sealed = (await this.#read())[baseUrl];
    if (!sealed) return undefined;
    const cipher = await this.#openCipher();
    const key = await cipher?.decrypt(Buffer.from(sealed, 'base64')).catch(() => undefined);
    if (key) this.#known.set(baseUrl, key);
    return key;
  }

  async set(baseUrl: string, key: string): Promise<void> {
    this.#known.set(baseUrl, key);
    const cipher = await this.#openCipher();
    if (!cipher) return;
    const sealed = { ...(await this.#read()), [baseUrl]: (await cipher.encrypt(key)).toString('base64') };
    const { default: writeFileAtomic } = await import('write-file-atomic');
    await mkdir(dirname(this.#file), { recursive: true, mode: 0o700 });
    await writeFileAtomic(this.#file, JSON.stringify(sealed, undefined, 2), { mode: 0o600 });
  }

  async #read(): Promise<Record<string, string>> {
    try {
      return fileSchema.parse(JSON.parse(await readFile(this.#file, 'utf8')));
    } catch {
      // Missing or damaged: either way the remedy is to enter the key, which writes the file anew.
      return {};
    }
  }
}
