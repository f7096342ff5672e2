import {
  type Channel,
  packageConstantName,
  TOPIC_GAP,
  type TopicDetail,
  topicKeyName,
} from '../../../../contracts/data-contacts.ts';
import type { Finding } from '../../framework.ts';
import { itemsOf, optionsOf, type Value, withFallbacks } from '../../values.ts';

/** What a value or a list of values may be. A variable counts as its default, and a name must be known in part. */
export function namesIn(value: Value): string[] {
  return itemsOf(value)
    .flatMap(optionsOf)
    .flatMap((option) => (option.kind === 'text' ? withFallbacks(option.parts) : constantOf(option)))
    .filter((name) => /[^.:_/-]/.test(name.replaceAll(TOPIC_GAP, '')));
}

/** The same, with a bare gap for a name that cannot be told, so that no answer claims to know every subscriber. */
export function namesOrGap(value: Value): string[] {
  const isUnread = itemsOf(value)
    .flatMap(optionsOf)
    .some((option) => namesIn(option).length === 0 && !isPassed(option));
  return isUnread ? [...namesIn(value), TOPIC_GAP] : namesIn(value);
}

/** A wrapper's subscription counts where the wrapper is called. */
function isPassed(value: Value): boolean {
  if (value.kind === 'text') return value.parts.some((part) => typeof part === 'object' && part.source === 'parameter');
  return value.kind === 'unknown' ? value.isPassed === true : value.kind === 'outside' && value.parameter !== undefined;
}

function constantOf(value: Value): string[] {
  let root = value;
  while (root.kind === 'outside' && root.parent) root = root.parent;
  if (value.kind !== 'outside' || root.kind !== 'outside' || !root.isModule) return [];
  const path = value.origin.slice(root.origin.length + 1);
  return /^[\w$.]+$/.test(path) ? [packageConstantName(root.origin, path)] : [];
}

export function published(channel: Channel, names: string[], detail?: TopicDetail): Finding[] {
  return names.map((name) => ({ edge: 'PROVIDES', type: 'Topic', name: topicKeyName(channel, name), detail }));
}

export function subscribed(channel: Channel, names: string[], detail?: TopicDetail): Finding[] {
  return names.map((name) => ({ edge: 'CONSUMES', type: 'Topic', name: topicKeyName(channel, name), detail }));
}

export function handledBy(callback: Value): TopicDetail {
  return { handler: callback.kind === 'structure' ? callback.definition?.id : undefined };
}
