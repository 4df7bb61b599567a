import type { ReactNode } from 'react';
import logo from '../../resources/icons/icon.svg?no-inline';

/** The strip across the top of a column. All have one height, so their rules meet. */
export function Bar({ children }: { children: ReactNode }): ReactNode {
  return <header className="flex h-11.5 shrink-0 items-center gap-1 border-b px-2">{children}</header>;
}

export function BarTitle({ children }: { children: ReactNode }): ReactNode {
  return <h1 className="min-w-0 flex-1 truncate px-2 font-medium">{children}</h1>;
}

/** A screen that is one scrolling column. */
export function Page({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <>
      <Bar>
        <BarTitle>{title}</BarTitle>
      </Bar>
      <Column>{children}</Column>
    </>
  );
}

export function Column({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="min-h-0 flex-1 overflow-y-auto">
      <div className="mx-auto flex max-w-180 flex-col gap-6 p-6">{children}</div>
    </div>
  );
}

/** An empty state that leads to the first action. */
export function Welcome({ title, lead, children }: { title: string; lead: string; children: ReactNode }): ReactNode {
  return (
    <div className="flex min-h-0 flex-1 overflow-y-auto">
      <div className="m-auto flex w-full max-w-130 flex-col gap-5 p-6">
        <div>
          <img src={logo} alt="" className="mb-3 -ml-0.5 size-10" />
          <h2 className="text-xl font-semibold tracking-tight wrap-anywhere">{title}</h2>
          <p className="mt-1 text-base text-faint">{lead}</p>
        </div>
        {children}
      </div>
    </div>
  );
}

export function GroupHeading({ children }: { children: ReactNode }): ReactNode {
  return <h2 className="px-2 pt-3 pb-1 text-xs font-medium text-faint">{children}</h2>;
}

/** Stands where a list would be. */
export function Hint({ children }: { children: ReactNode }): ReactNode {
  return <p className="mx-auto max-w-72 px-4 py-8 text-center text-balance text-faint">{children}</p>;
}

export function Tag({ children }: { children: ReactNode }): ReactNode {
  return <span className="shrink-0 rounded bg-hover px-1.5 text-xs text-soft">{children}</span>;
}

export function Section({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <section>
      <h2 className="mb-2 text-base font-semibold">{title}</h2>
      <div className="card divide-y">{children}</div>
    </section>
  );
}
