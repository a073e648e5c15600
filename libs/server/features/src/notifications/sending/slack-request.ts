import {
  renderReason,
  type Locale,
  type NotificationGroup,
  type NotificationMessage,
} from '@taintdeck/contract';
import { reason, type Subject } from '@taintdeck/scheduling';
import { clip } from './clip';
import type { Outgoing } from './post';

const maxSectionLength = 3000;

/**
 * Users' text goes only into `plain_text`, where Slack parses no markup, mention or address.
 * The fields that it does parse hold nothing but our own words, counts and links.
 */
export function slackRequest({ data }: NotificationMessage, locale: Locale): Outgoing {
  const summary = renderReason(data.summary, locale);
  const open = renderReason(reason('notice_open'), locale);
  const blocks = [
    { type: 'header', text: plain(summary) },
    ...data.groups.flatMap((group) => [
      { type: 'section', text: plain(linesOf(group, locale).map(inert).join('\n')) },
      ...(group.url === null ? [] : [linkBlock(group.url, open)]),
    ]),
  ];
  const body = { text: summary, mrkdwn: false, unfurl_links: false, unfurl_media: false, blocks };
  return { body: JSON.stringify(body), headers: {} };
}

function linesOf({ cluster, title, count, examples }: NotificationGroup, locale: Locale): string[] {
  const subjectsByDetail = new Map<string, string[]>();
  for (const { subject, detail } of examples) {
    const sentence = detail ? renderReason(detail, locale) : '';
    subjectsByDetail.set(sentence, [
      ...(subjectsByDetail.get(sentence) ?? []),
      subject ? nameOf(subject) : '',
    ]);
  }
  const lines = [...subjectsByDetail]
    .map(([sentence, names]) => [names.filter(Boolean).join(', '), sentence].filter(Boolean).join(': '))
    .filter(Boolean);
  const rest = count - examples.length;
  return [
    `${cluster} · ${renderReason(title, locale)}${count > 1 ? ` (×${count})` : ''}`,
    ...lines.map((line) => `• ${line}`),
    ...(rest > 0 ? [renderReason(reason('notice_more', { count: rest }), locale)] : []),
  ];
}

function nameOf({ kind, namespace, name }: Subject): string {
  return namespace === null ? name : `${kind} ${namespace}/${name}`;
}

/** One line that cannot pose as several, and has none of the brackets that Slack's mentions and links need. */
function inert(text: string): string {
  return text
    .replace(/[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]+/gu, ' ')
    .replaceAll('<', '‹')
    .replaceAll('>', '›');
}

function plain(text: string): object {
  return { type: 'plain_text', text: clip(text, maxSectionLength), emoji: false };
}

function linkBlock(url: string, label: string): object {
  return { type: 'context', elements: [{ type: 'mrkdwn', verbatim: true, text: `<${url}|${label}>` }] };
}
