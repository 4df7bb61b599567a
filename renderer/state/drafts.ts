import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { Draft } from '../../shared/engine-api.ts';
import { MAX_ATTACHMENT_BYTES } from '../../shared/limits.ts';
import { type Problem, problemOf } from '../../shared/problems.ts';

/** Local storage is small, and is written at every keystroke. */
const LONGEST_SAVED = 50_000;
export const IMAGE_TYPES = ['image/png', 'image/jpeg', 'image/webp', 'image/gif'];

export interface Attachment {
  file: File;
  previewUrl: string;
}

interface Unsent {
  text: string;
  images: Attachment[];
  sending?: boolean;
  /** Why the last try to attach or send failed. */
  problem?: Problem;
}

const EMPTY: Unsent = { text: '', images: [] };

/** What is typed and not yet sent, by chat or by steered agent. The text outlives a restart. */
const useDrafts = create<Record<string, Unsent>>()(
  persist(() => ({}), {
    name: 'drafts',
    partialize: (drafts: Record<string, Unsent>) =>
      Object.fromEntries(
        Object.entries(drafts)
          .filter(([, { text }]) => text && text.length <= LONGEST_SAVED)
          .map(([key, { text }]) => [key, { ...EMPTY, text }]),
      ),
  }),
);

export const useDraft = (key: string): Unsent => useDrafts((drafts) => drafts[key] ?? EMPTY);

const read = (key: string): Unsent => useDrafts.getState()[key] ?? EMPTY;

export const draftText = (key: string): string => read(key).text;

function change(key: string, fields: Partial<Unsent>): void {
  useDrafts.setState({ [key]: { ...read(key), ...fields } });
}

export const setDraftText = (key: string, text: string): void => change(key, { text, problem: undefined });

/** With no `to`, the draft is thrown away. */
export function moveDraft(from: string, to: string | undefined): void {
  const { text, images } = read(from);
  if (to) change(to, { text, images });
  useDrafts.setState({ [from]: EMPTY });
}

function problemWith(file: File): Problem | undefined {
  if (!IMAGE_TYPES.includes(file.type)) return { code: 'badImage' };
  if (file.size <= MAX_ATTACHMENT_BYTES) return undefined;
  return { code: 'attachmentTooLarge', params: { megabytes: MAX_ATTACHMENT_BYTES / 1e6 } };
}

export function attachImages(key: string, files: File[]): void {
  const added = files.filter((file) => !problemWith(file));
  change(key, {
    images: [...read(key).images, ...added.map((file) => ({ file, previewUrl: URL.createObjectURL(file) }))],
    problem: files.map(problemWith).find(Boolean),
  });
}

export function removeImage(key: string, image: Attachment): void {
  URL.revokeObjectURL(image.previewUrl);
  change(key, { images: read(key).images.filter((other) => other !== image), problem: undefined });
}

/** Empties the box at once, so that typing can go on, and puts everything back if `deliver` fails. */
export async function submitDraft(key: string, deliver: (draft: Draft) => Promise<void>): Promise<void> {
  const { text, images, sending } = read(key);
  if (sending || (!text.trim() && images.length === 0)) return;
  change(key, { ...EMPTY, sending: true, problem: undefined });
  try {
    const bytes = await Promise.all(images.map(async ({ file }) => new Uint8Array(await file.arrayBuffer())));
    await deliver({ text, images: bytes });
    for (const { previewUrl } of images) URL.revokeObjectURL(previewUrl);
  } catch (error) {
    const since = read(key);
    const restored = [text, since.text].filter(Boolean).join('\n');
    change(key, { text: restored, images: [...images, ...since.images], problem: problemOf(error) });
  } finally {
    change(key, { sending: false });
  }
}
