import { type ReactNode, useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { ImageRef } from '../../../shared/messages.ts';
import { Dialog } from '../../ui/Dialog.tsx';

/** Thumbnails of one height, so that a row does not jump when they load. Each opens at full size. */
export function Images({ images = [] }: { images?: ImageRef[] }): ReactNode {
  const { t } = useTranslation();
  const [enlarged, setEnlarged] = useState<{ src: string; alt: string }>();
  if (images.length === 0) return null;
  return (
    <div className="flex flex-wrap gap-2">
      {images.map(({ id }, index) => {
        const image = { src: `/images/${id}`, alt: t('common.image', { number: index + 1 }) };
        return (
          <button
            key={index}
            type="button"
            onClick={() => setEnlarged(image)}
            className="card max-w-full cursor-zoom-in"
          >
            <img {...image} className="h-36 object-scale-down" />
          </button>
        );
      })}
      {enlarged && (
        <Dialog label={enlarged.alt} onClose={() => setEnlarged(undefined)}>
          <img {...enlarged} className="max-h-[80vh] max-w-[90vw]" />
        </Dialog>
      )}
    </div>
  );
}
