import { Check, type LucideIcon } from 'lucide-react';
import { DropdownMenu } from 'radix-ui';
import type { ReactNode } from 'react';

interface MenuProps {
  trigger: ReactNode;
  children: ReactNode;
  /** For items that move the focus themselves. */
  onCloseAutoFocus?: (event: Event) => void;
}

export function Menu({ trigger, children, onCloseAutoFocus }: MenuProps): ReactNode {
  return (
    // A modal menu injects a style element, which the content policy forbids.
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>{trigger}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          align="start"
          sideOffset={4}
          collisionPadding={8}
          onCloseAutoFocus={onCloseAutoFocus}
          className="floating z-20 max-h-(--radix-dropdown-menu-content-available-height) max-w-96 min-w-40 overflow-y-auto p-1 outline-none"
        >
          {children}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

interface ItemProps {
  icon: LucideIcon;
  label: string;
  hint?: string;
  /** Present on each of a set of choices. */
  chosen?: boolean;
  onSelect: () => void;
}

export function MenuItem({ icon: Icon, label, hint, chosen, onSelect }: ItemProps): ReactNode {
  return (
    <DropdownMenu.Item
      onSelect={onSelect}
      {...(chosen !== undefined && { role: 'menuitemradio', 'aria-checked': chosen })}
      className="flex cursor-default gap-2 rounded-md px-2 py-1.5 outline-none select-none data-highlighted:bg-chosen"
    >
      <Icon className="mt-0.75 text-faint" />
      <div className="min-w-0 flex-1">
        <div className="truncate">{label}</div>
        {hint && <div className="text-xs wrap-anywhere text-faint">{hint}</div>}
      </div>
      {chosen && <Check className="mt-0.75 text-accent" />}
    </DropdownMenu.Item>
  );
}
