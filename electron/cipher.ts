import type { SafeStorage } from 'electron';

export interface Cipher {
  encrypt(text: string): Promise<Buffer>;
  decrypt(bytes: Buffer): Promise<string>;
}

interface SyncStorage {
  encryptString(text: string): Buffer;
  decryptString(bytes: Buffer): string;
}

/** Chromium's mark, on Linux, for data under its built-in key, which everyone has. */
const BUILT_IN_KEY_MARK = 'v10';

/** The system's encryption, or nothing where it would give no real protection. */
export async function openCipher(storage: SafeStorage, platform: string): Promise<Cipher | undefined> {
  // Electron 41 has only the synchronous methods, and 46 only the others.
  const older = storage as unknown as SyncStorage;
  const cipher: Cipher =
    typeof storage.encryptStringAsync === 'function'
      ? {
          encrypt: (text) => storage.encryptStringAsync(text),
          decrypt: async (bytes) => (await storage.decryptStringAsync(bytes)).result,
        }
      : {
          encrypt: async (text) => older.encryptString(text),
          decrypt: async (bytes) => older.decryptString(bytes),
        };
  // A trial also catches a keyring that is named but locked or not running, where Chromium falls back in silence.
  const trial = await cipher.encrypt('trial').catch(() => undefined);
  if (!trial || (platform === 'linux' && trial.toString('latin1').startsWith(BUILT_IN_KEY_MARK))) return undefined;
  return cipher;
}
