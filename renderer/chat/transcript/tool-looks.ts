import type { TFunction } from 'i18next';
import {
  Activity,
  BookMarked,
  Braces,
  BookOpen,
  FilePen,
  FilePlus,
  FileSearch,
  FileText,
  FolderTree,
  Globe,
  ListChecks,
  type LucideIcon,
  MessageCircleQuestion,
  MousePointerClick,
  Plug,
  Search,
  SearchCode,
  Sparkles,
  SquareTerminal,
  Telescope,
  Users,
  Workflow,
  Wrench,
} from 'lucide-react';
import type { ToolName } from '../../../shared/agent.ts';

const ICONS: Record<ToolName, LucideIcon> = {
  read: FileText,
  write: FilePlus,
  edit: FilePen,
  list: FolderTree,
  glob: FileSearch,
  grep: Search,
  lsp: Braces,
  bash: SquareTerminal,
  process: Activity,
  webfetch: BookOpen,
  websearch: Telescope,
  codesearch: SearchCode,
  mcp: Plug,
  todo: ListChecks,
  memory: BookMarked,
  ask: MessageCircleQuestion,
  task: Users,
  skill: BookOpen,
  browser: Globe,
  computer: MousePointerClick,
  generate_agent: Sparkles,
  generate_team: Workflow,
};

const isKnown = (name: string): name is ToolName => Object.hasOwn(ICONS, name);

/** A model can name a tool that does not exist. */
export function lookOfTool(name: string, t: TFunction): { Icon: LucideIcon; label: string } {
  return isKnown(name) ? { Icon: ICONS[name], label: t(`tool.${name}`) } : { Icon: Wrench, label: name.slice(0, 40) };
}
