import { Check, Eye, Hand, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { abilitiesInWords, type Ability } from '../../shared/abilities.ts';
import { reveal } from '../../shared/reveal.ts';
import { useApp } from '../state/app.ts';

const MARKS = {
  allow: <Check className="mt-0.75 text-good" />,
  ask: <Hand className="mt-0.75 text-warn" />,
  propose: <Eye className="mt-0.75 text-accent" />,
  deny: <X className="mt-0.75 text-faint" />,
};

/** A section for each verdict, for the parent to lay out. */
export function AbilityList({ abilities }: { abilities: Ability[] }): ReactNode {
  const spoken = useApp((app) => app.preferences.spoken);
  return abilitiesInWords(abilities, spoken).map(({ verdict, heading, lines }) => (
    <section key={verdict}>
      <h3 className="mb-1 text-xs font-medium text-faint">{heading}</h3>
      <ul aria-label={heading} className="flex flex-col gap-1">
        {lines.map((line) => (
          <li key={line} className={verdict === 'deny' ? 'flex gap-2 text-soft' : 'flex gap-2'}>
            {MARKS[verdict]}
            <span className="min-w-0 wrap-anywhere">{reveal(line)}</span>
          </li>
        ))}
      </ul>
    </section>
  ));
}
