import { ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ImageRef } from '../../shared/messages.ts';
import { Images } from '../chat/transcript/Images.tsx';

interface Props {
  label: string;
  text: string;
  images?: ImageRef[];
  folded?: boolean;
}

/** A text exactly as it was, under a line that folds it away. */
export function Block({ label, text, images, folded }: Props): ReactNode {
  const [open, setOpen] = useState(!folded);
  return (
    <div className="card shrink-0">
      <button
        type="button"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
        className="flex h-7 w-full items-center gap-2 px-2 text-left text-xs text-faint hover:bg-hover"
      >
        <ChevronRight className={open ? 'size-3 rotate-90' : 'size-3'} />
        <span className="shrink-0 font-medium text-soft">{label}</span>
        {!open && <span className="truncate">{text.slice(0, 200)}</span>}
      </button>
      {open && (
        <div className="flex flex-col gap-2 border-t bg-well px-3 py-2">
          <pre className="verbatim">{text}</pre>
          <Images images={images} />
        </div>
      )}
    </div>
  );
}

export function Part({ title, aside, children }: { title: string; aside?: ReactNode; children: ReactNode }): ReactNode {
  return (
    <section className="flex flex-col gap-1.5">
      <div className="flex min-h-6 items-center gap-1">
        <h3 className="flex-1 font-medium">{title}</h3>
        {aside}
      </div>
      {children}
    </section>
  );
}
