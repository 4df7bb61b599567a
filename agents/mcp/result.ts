import type { CallToolResult, ContentBlock } from '@modelcontextprotocol/client';
import type { ImageRef } from '../../shared/messages.ts';
import type { ToolResult } from '../../shared/results.ts';
import { asUntrusted } from '../browser/reply.ts';
import { fitImage } from '../files/images.ts';
import { failureOf } from '../harness/failure.ts';
import { type Caller, ToolError } from '../harness/tool.ts';

const MOST_IMAGES = 8;

export const fromServer = (lines: string[]): string => asUntrusted(lines, 'mcp');

export async function toResult(
  { content, structuredContent, isError }: CallToolResult,
  caller: Caller,
): Promise<ToolResult> {
  const images: ImageRef[] = [];
  async function binary(base64: string, type = 'data'): Promise<string> {
    const bytes = Buffer.from(base64, 'base64');
    const isWanted = type.startsWith('image/') && images.length < MOST_IMAGES;
    const picture = isWanted && (await fitImage(bytes).catch(() => undefined));
    if (!picture) return `[${bytes.length} bytes of ${type}, which cannot be shown]`;
    return `[image ${images.push(caller.saveImage(picture))}]`;
  }
  async function inWords(block: ContentBlock): Promise<string> {
    switch (block.type) {
      case 'text':
        return block.text;
      case 'image':
      case 'audio':
        return binary(block.data, block.mimeType);
      case 'resource_link':
        return [`[resource ${block.uri}]`, block.name, block.description].filter(Boolean).join(' ');
      case 'resource': {
        const { resource } = block;
        return `[resource ${resource.uri}]\n${'text' in resource ? resource.text : await binary(resource.blob, resource.mimeType)}`;
      }
    }
  }

  const lines: string[] = [];
  for (const block of content) lines.push(await inWords(block));
  // A server that gives both says the same twice.
  if (structuredContent !== undefined && !content.some(({ type }) => type === 'text'))
    lines.push(JSON.stringify(structuredContent));
  const text = lines.length > 0 ? fromServer(lines) : 'It returned nothing.';
  const result = isError
    ? failureOf(new ToolError(`The tool failed.\n${text}`, 'Check the arguments with describe, or try another way.'))
    : { text };
  return images.length > 0 ? { ...result, images } : result;
}
