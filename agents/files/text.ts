import { isUtf8 } from 'node:buffer';

const BOM = '\uFEFF';

export interface TextFile {
  /** Without any byte-order mark. */
  text: string;
  encoding: string;
  /** Whether another encoding fits the bytes as well. */
  isAmbiguous: boolean;
  /** False when some bytes fit no character, so that saving the text would change them. */
  isExact(): boolean;
  /** The bytes of `text` in this file's form, or nothing when its encoding cannot hold the text. */
  encode(text: string): Buffer | undefined;
}

export async function decodeText(bytes: Buffer): Promise<TextFile> {
  const { encoding, isAmbiguous = false, decode, encode } = isUtf8(bytes) ? UTF_8 : await legacyCodec(bytes);
  const whole = decode(bytes);
  const mark = whole.startsWith(BOM) ? BOM : '';
  return {
    text: whole.slice(mark.length),
    encoding,
    isAmbiguous,
    isExact: () => encode(whole).equals(bytes),
    encode(text) {
      const encoded = encode(mark + text);
      return decode(encoded) === mark + text ? encoded : undefined;
    },
  };
}

interface Codec {
  encoding: string;
  isAmbiguous?: boolean;
  decode: (bytes: Buffer) => string;
  encode: (text: string) => Buffer;
}

const UTF_8: Codec = { encoding: 'UTF-8', decode: (bytes) => bytes.toString(), encode: (text) => Buffer.from(text) };

async function legacyCodec(bytes: Buffer): Promise<Codec> {
  const [{ default: iconv }, { analyse }] = await Promise.all([import('iconv-lite'), import('chardet')]);
  const [best, next] = analyse(bytes);
  const encoding = best?.name ?? 'UTF-8';
  return {
    encoding,
    isAmbiguous: !encoding.startsWith('UTF') && best?.confidence === next?.confidence,
    decode: (encoded) => iconv.decode(encoded, encoding, { stripBOM: false }),
    encode: (text) => Buffer.from(iconv.encode(text, encoding, { addBOM: false })),
  };
}
